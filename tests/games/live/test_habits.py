import math
import statistics
from random import Random

import pytest

from games.live import habits
from games.live.habits import Conduct, fit
from games.live.pacing import Habits, LikeAPerson
from games.rules.events import Closed, Said, Started
from games.rules.formats import TWO_PARTY
from games.rules.state import Setup
from tests.support.players import friends, strangers


def simulated(truth, people):
    random = Random(1)
    for number in range(people):
        pace = LikeAPerson(truth, "judge", str(number))
        lengths = [(random.randint(2, 40), random.randint(2, 90)) for _ in range(8)]
        yield Conduct("judge", True, [(pace.reply(*pair), *pair) for pair in lengths], turns=8)


def test_many_people_move_the_model_to_their_own_pace():
    truth = Habits(base=0.9, per_reply=0.2, per_prompt=0.1, between_people=0.5, between_messages=0.2)
    fitted = fit(list(simulated(truth, 500)))
    for lengths in [(5, 5), (35, 30)]:
        assert fitted.log_seconds(*lengths) == pytest.approx(truth.log_seconds(*lengths), abs=0.08)
    assert fitted.between_people == pytest.approx(0.5, abs=0.06)
    assert fitted.between_messages == pytest.approx(0.2, abs=0.04)
    assert fitted.opens_when_advised < 0.1


def test_one_odd_person_moves_it_little():
    fitted = fit([Conduct("judge", True, [(0.7, 60, 20)] * 3, turns=3)])
    assert abs(fitted.log_seconds(25, 20) - Habits().log_seconds(25, 20)) < 0.35
    assert fit([]) == Habits()


def test_each_round_has_a_speed_of_its_own():
    speeds = []
    for seed in range(200):
        pace = LikeAPerson(Habits(), "judge", str(seed))
        speeds.append(statistics.fmean(math.log(pace.reply(20, 20)) for _ in range(40)))
    assert statistics.stdev(speeds) == pytest.approx(Habits().between_people, abs=0.06)


def test_it_learns_from_finished_public_rounds_alone(site, ann, ben, toss):
    def play(first, second):
        first.say("hello")
        site.wait(30)
        second.say("a slow reply")
        site.wait(30)
        first.judge(human=True), second.judge(human=True)

    toss(to_people=True)
    play(*friends(ann, ben, "two_party"))
    assert habits.from_recent_rounds() == Habits()
    play(*strangers(ann, ben))
    learnt = habits.from_recent_rounds()
    assert learnt.judges_stopped == (0.5, 0.5)
    assert learnt.log_seconds(12, 5) > Habits().log_seconds(12, 5)


def test_someone_who_closed_the_tab_stopped_at_their_last_message():
    talk = [Started(0, 120, 180, 0), Said(5, 0, "hi"), Said(12, 1, "hey"), Said(20, 0, "and you?")]
    events = [*talk, Closed(150, 0, "verdict"), Closed(180, 1, "no_verdict")]
    stopped = [
        habits.conduct_of(Setup(TWO_PARTY, (None, None)), seat, events).stopped_after for seat in (0, 1)
    ]
    assert stopped == [1, 0.1]


def test_no_long_reply_comes_faster_than_people_type_or_at_a_telling_time():
    delays = [LikeAPerson(Habits(), "judge", str(seed)).reply(300, 20) for seed in range(1000)]
    assert len(set(delays)) == 1000
    words_a_minute = sorted(300 / 5 / (delay / 60) for delay in delays)
    assert words_a_minute[500] < 100 and words_a_minute[950] < 170
