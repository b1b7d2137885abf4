import pytest

from games.live import selectors, tasks
from games.live.models import AiVerdict, Entry, Seat
from judges import bench
from judges.protocol import Abstention, Opinion
from tests.support.players import Chair, friends, strangers
from tests.support.site import eventually
from turinggame.accounts.services import user_with_token


class StandIn:
    protocol, slug, name, version = 1, "stand-in", "Stand-in", "3"

    def __init__(self):
        self.read = []
        self.answer = Opinion(0.25, "Too tidy.")

    def judge(self, transcript):
        self.read.append(transcript)
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer


@pytest.fixture
def ai(monkeypatch):
    judge = StandIn()
    monkeypatch.setattr(bench, "installed", lambda: [judge])
    return judge


def summary(result):
    return [(v["judge"], v["about"], v["state"], v["waiting_for"]) for v in result["verdicts"]]


def finished_practice(site, player):
    chair = player.practise()
    chair.say("hello")
    site.wait(1)
    chair.judge(human=False)
    return chair


def test_a_result_says_what_it_waits_for_and_each_change_is_pushed(site, ann, ben, toss, ai, queued_tasks):
    toss(to_people=True)
    mine, theirs = strangers(ann, ben)
    me = ann.watch()
    mine.say("from ann"), theirs.say("from ben")
    mine.judge(human=True)
    me.expect("round", id=mine.round_id)
    assert summary(mine.result()) == [
        ("partner", "you", "waiting", "partner"),
        ("Stand-in", "partner", "waiting", "partner"),
        ("Stand-in", "you", "waiting", "partner"),
    ]
    assert not AiVerdict.objects.exists()

    theirs.judge(human=False, confidence=90, reason="too quick")
    me.expect("round", id=mine.round_id)
    partner, *others = mine.result()["verdicts"]
    assert (partner["human"], partner["confidence"], partner["reason"]) == (False, 90, "too quick")
    assert [verdict["waiting_for"] for verdict in others] == ["worker", "worker"]

    eventually(lambda: len(queued_tasks) == 2)
    for verdict_id in queued_tasks * 2:
        tasks.give_ai_verdict(verdict_id)
    me.expect("round", id=mine.round_id)
    given = mine.result()["verdicts"][1]
    assert (given["human"], given["confidence"], given["reason"]) == (False, 75, "Too tidy.")
    assert sorted(transcript.said_by("B") for transcript in ai.read) == [["from ann"], ["from ben"]]
    assert set(AiVerdict.objects.values_list("judge_version", flat=True)) == {"3"}


def test_a_partner_who_left_gives_no_verdict(site, ann, ben, toss, ai):
    toss(to_people=True)
    mine, theirs = strangers(ann, ben)
    mine.say("hi"), theirs.say("bye")
    theirs.do("leave")
    mine.judge(human=True)
    assert summary(mine.result())[0] == ("partner", "you", "none", None)


def test_a_witness_learns_how_they_were_judged_and_nothing_of_the_other(site, ann, ben, puppet, ai):
    judge, witness = friends(ann, ben)
    judge.say("hello both"), witness.say("I am real")
    site.wait(300, step=10)
    truth = judge.judge(pick="A")["truth"]
    result = witness.result()
    assert truth[result["seat"]] == "human"
    assert result["verdicts"][0]["human"] is (result["seat"] == "A")
    assert [verdict["about"] for verdict in result["verdicts"]] == ["you", "you"]
    assert [verdict["about"] for verdict in judge.result()["verdicts"]] == ["A", "B"]
    assert "reply number" in str(judge.result()) and "reply number" not in str(result)


@pytest.mark.parametrize(
    ("answer", "state"),
    [
        (Abstention("Too short."), "abstained"),
        (RuntimeError("bug"), "none"),
        (Opinion(float("nan"), ""), "none"),
    ],
)
def test_a_judge_that_abstains_or_fails_ends_the_wait(site, ann, ai, answer, state):
    ai.answer = answer
    chair = finished_practice(site, ann)
    tasks.give_ai_verdict(AiVerdict.objects.get(witness__user=None).pk)
    verdict = chair.result()["verdicts"][0]
    assert verdict["state"] == state and verdict["reason"]


def test_a_lost_task_is_queued_again(site, ann, ai, queued_tasks):
    finished_practice(site, ann)
    eventually(lambda: len(queued_tasks) == 2)
    done, lost = queued_tasks
    tasks.give_ai_verdict(done)
    site.wait_until(lambda: len(queued_tasks) > 2, step=5)
    assert set(queued_tasks[2:]) == {lost}


def test_a_round_still_opens_once_a_players_words_and_name_are_erased(site, ann, ben, toss):
    toss(to_people=True)
    mine, theirs = strangers(ann, ben)
    mine.say("kept"), theirs.say("a secret")
    mine.judge(human=True), theirs.judge(human=True, reason="a secret too")
    seat = Seat.objects.get(pk=theirs.round_id)
    Entry.objects.filter(round=seat.round, seat=seat.number).update(words=None)
    seat.user.delete()

    assert "secret" not in str(list(Entry.objects.values()))
    result = mine.result()
    assert [message["text"] for message in result["transcript"]] == ["kept", None]
    assert (result["truth"], result["verdicts"][0]["human"]) == ({"partner": "human"}, True)
    assert Chair(ann, mine.round_id).expect("ended")["seq"] == len(mine.events)


def test_signing_up_keeps_a_guests_history(site, ann, django_assert_num_queries):
    chairs = [finished_practice(site, ann) for _ in range(3)]
    token = ann.post("accounts", username="Ann", password="a long password", consent=True)["token"]
    user = user_with_token(token)
    with django_assert_num_queries(1):
        history = selectors.history(user, 10)
    assert [(past.id, past.correct) for past in history] == [(chair.round_id, True) for chair in chairs[::-1]]
