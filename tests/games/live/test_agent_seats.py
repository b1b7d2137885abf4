from datetime import datetime

import pytest

from agents.witness import WitnessError
from games.live.models import Entry
from games.live.pacing import Habits
from tests.support.players import friends

TERSE = Habits(opens_when_advised=0, opens_unasked=0, follows_up=0, judges_stopped=(1,) * 10**5)


@pytest.fixture
def against_agent(site, ann, ben, puppet, toss):
    def sit(habits=TERSE):
        site.call(lambda: None)
        site.hosting.habits = habits
        toss(to_people=False)
        mine, twin = friends(ann, ben, "two_party", seconds=600)
        twin.do("leave")
        puppet.asked.clear()
        return mine

    return sit


def heard(chair):
    chair.flush()
    return chair.heard("partner")


def test_practice_replies_at_once_and_says_why_when_it_cannot(site, ann, puppet):
    puppet.lines = ["hello", WitnessError("The model has stopped."), None, "**back** again"]
    chair = ann.practise()
    chair.say("one")
    site.wait(0.5)
    assert chair.hear("partner") == "hello"
    chair.say("two")
    assert chair.expect("notice")["text"] == "The model has stopped."
    chair.say("three")
    site.wait(30)
    assert "over 30 s" in chair.expect("notice")["text"]
    chair.say("four")
    site.wait(0.5)
    assert chair.hear("partner") == "back again"


def test_a_reply_takes_longer_the_longer_it_is(site, puppet, against_agent):
    chair = against_agent()
    puppet.lines = ["ok", "a long and thoughtful answer " * 8] * 3
    waits = []
    for _ in range(6):
        asked_at = site.clock.time
        chair.say("well?")
        site.wait_until(lambda: len(heard(chair)) > len(waits), step=1)
        waits.append(
            datetime.fromisoformat(chair.expect("message", **{"from": "partner"})["at"]).timestamp()
            - asked_at
        )
    assert 1 < min(waits[::2]) <= max(waits[::2]) < min(waits[1::2])


def test_a_stalled_reply_is_dropped_and_the_backlog_gets_one_answer(site, puppet, against_agent):
    chair = against_agent()
    puppet.lines = [None, "sorry, was away"]
    for text in ["one", "two", "three"]:
        chair.say(text)
        site.wait(4, step=1)
    site.wait(120, step=4)
    assert heard(chair) == ["sorry, was away"]
    assert puppet.asked[-1].transcript.said_by("A") == ["one", "two", "three"]
    assert "over 30 s" in Entry.objects.get(kind="agent_failed").words


def test_an_agent_opens_and_sends_two_in_a_row(site, against_agent):
    chair = against_agent(Habits(opens_when_advised=1, opens_unasked=1, follows_up=1))
    site.wait(160, step=4)
    assert len(heard(chair)) == 2


def test_an_agent_falls_silent_as_a_person_who_has_judged_would(site, against_agent):
    chair = against_agent(
        Habits(opens_when_advised=0, opens_unasked=0, follows_up=0, judges_stopped=(0.1,) * 10**5)
    )
    for _ in range(2):
        chair.say("hello?")
        site.wait(64, step=4)
    assert len(heard(chair)) == 1


def test_an_agent_keeps_its_seed_and_memory_when_its_round_is_resumed(site, puppet, against_agent):
    chair = against_agent()
    chair.say("first")
    site.wait_until(lambda: heard(chair), step=2)
    chair.say("second")
    site.call(lambda: [writer.stop() for writer in list(site.hosting._writers.values())])
    site.wait_until(lambda: len(heard(chair)) == 2, step=2)
    first, last = puppet.asked[0], puppet.asked[-1]
    assert (last.id, last.seed) == (first.id, first.seed)
    assert [message.text for message in last.transcript.messages] == ["first", "reply number 1", "second"]
