import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from judges.scorecard.statistics import figures
from judges.scorecard.trials import Outcome


def outcomes(source, human, chances, speakers=None):
    return [
        Outcome(source, f"{source} {n % (speakers or len(chances))}", human, p) for n, p in enumerate(chances)
    ]


def test_accuracy_and_auc_match_scikit_learn():
    random = np.random.default_rng(1)
    people, machines = random.beta(4, 2, 300).round(1), random.beta(2, 3, 120).round(1)
    found = figures(outcomes("a", True, people) + outcomes("b", False, machines))
    truth, chances = [1] * 300 + [0] * 120, np.concatenate([people, machines])
    assert found["balanced"] == pytest.approx(balanced_accuracy_score(truth, chances >= 0.5), abs=1e-4)
    assert found["auc"] == pytest.approx(roc_auc_score(truth, chances), abs=1e-4)
    assert found["accused"] == pytest.approx(np.mean(people < 0.5), abs=1e-4)
    assert found["low"] < found["balanced"] < found["high"]


def test_a_large_source_weighs_no_more_than_a_small_one_and_their_spread_widens_the_interval():
    people = outcomes("large", True, [0.9] * 900) + outcomes("small", True, [0.1] * 100)
    found = figures(people + outcomes("bot", False, [0.1] * 500))
    assert (found["accused"], found["balanced"]) == (0.5, 0.75)
    assert found["accused_interval"] == [0, 1]


def test_a_handful_of_exhibits_cannot_carry_a_score():
    people = outcomes("large", True, [0.1] * 100) + outcomes("tiny", True, [0.9] * 5)
    assert figures(people + outcomes("bot", False, [0.1] * 100))["accused"] == 0.8333


def test_many_exhibits_by_few_speakers_give_a_wide_interval():
    chances, bots = [0.9, 0.9, 0.9, 0.9, 0.1] * 100, outcomes("bot", False, [0.1] * 500)
    few, many = (figures(outcomes("a", True, chances, speakers) + bots) for speakers in (5, 500))
    assert few["high"] - few["low"] > 3 * (many["high"] - many["low"])


def test_a_flawless_small_sample_still_has_an_interval():
    found = figures(outcomes("a", True, [0.9] * 5) + outcomes("b", False, [0.1] * 5))
    assert found["low"] < 0.75 and found["accused_interval"][1] > 0.4


def test_calibration_tells_an_honest_judge_from_a_cocky_one():
    def error(sure):
        people = outcomes("a", True, [sure] * 70 + [1 - sure] * 30)
        return figures(people + outcomes("b", False, [1 - sure] * 70 + [sure] * 30))["calibration_error"]

    assert (error(0.7), error(0.99)) == (0, 0.29)


def test_abstentions_are_counted_apart_and_one_kind_alone_gives_no_score():
    found = figures(outcomes("a", True, [0.9, None]) + outcomes("b", False, [None]))
    assert (found["verdicts"], found["abstained"]) == (1, 2)
    assert "balanced" not in found
