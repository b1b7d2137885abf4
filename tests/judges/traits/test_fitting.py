from dataclasses import replace

import numpy as np
import pytest

from judges.traits import fitting, proxies, rating_fit, verdict_fit
from judges.traits.model import KEYS
from judges.traits.ordinal import sigmoid
from judges.traits.sample import folds
from tests.judges.traits import simulated

SAMPLE = simulated.sample()
FILLERS = KEYS.index("fillers")


def trained(sample):
    return fitting.trained(sample, folds(sample.speakers, 3), is_monotone=False)


def accuracy(sample, result):
    return sample.shares() @ ((result.held_out_log_odds > 0) == sample.human)


def taught(sample):
    return rating_fit.taught(rating_fit.blank(sample), sample)[0]


@pytest.fixture(scope="module")
def result():
    return trained(SAMPLE)


def test_it_tells_speakers_that_it_never_met(result):
    assert accuracy(SAMPLE, result) > 0.85


def test_shuffled_labels_score_near_a_half_and_leave_the_ordinal_layer_as_it_was(result):
    shuffled = replace(SAMPLE, human=np.random.default_rng(0).permutation(SAMPLE.human))
    by_chance = trained(shuffled)
    assert accuracy(shuffled, by_chance) == pytest.approx(0.5, abs=0.08)
    assert np.array_equal(by_chance.model.weights, result.model.weights)


def test_a_trait_with_no_ratings_is_not_measured_and_weighs_nothing(result):
    reading = result.model.read(SAMPLE.features, SAMPLE.is_ratable)
    is_rated = np.isin(KEYS, ["fillers", "breath", "accent"])
    assert np.isnan(reading.scores[:, ~is_rated]).all() and not reading.contributions[:, ~is_rated].any()
    assert (np.abs(reading.scores[:, is_rated] - 3) <= 2).all()


def test_sources_are_never_pooled_and_players_come_first():
    imported = SAMPLE.ratings["imported"]
    contrary = np.zeros_like(imported)
    contrary[:, FILLERS] = imported[:, FILLERS, ::-1]
    both = taught(replace(SAMPLE, ratings={"imported": imported, "players": contrary}))
    alone = taught(replace(SAMPLE, ratings={"players": contrary}))
    assert both.sources == {"fillers": "players", "breath": "imported", "accent": "imported"}
    assert np.array_equal(both.weights[FILLERS], alone.weights[FILLERS])
    assert np.array_equal(both.cuts[FILLERS], alone.cuts[FILLERS])
    assert rating_fit.taught(both, SAMPLE)[0].sources["fillers"] == "players"


@pytest.mark.parametrize("fault", ["too few", "noise"])
def test_a_source_that_cannot_teach_a_trait_gives_way_to_the_next(fault):
    players = SAMPLE.ratings["imported"].copy()
    if fault == "noise":
        np.random.default_rng(0).shuffle(players)
    else:
        players[rating_fit.FEWEST_RATED - 1 :] = 0
    model = taught(replace(SAMPLE, ratings={**SAMPLE.ratings, "players": players}))
    assert set(model.sources.values()) == {"imported"}


def test_a_proxy_is_binned_by_its_own_measure_and_ties_share_a_bin():
    ratable = np.ones((10, len(KEYS)), bool)
    measures = np.column_stack([np.arange(10.0), [0] * 8 + [1, 2]])
    counts = proxies.ratings(measures, ("praise", "breaths"), ratable)
    assert (counts[:, KEYS.index("sycophancy")].argmax(axis=1) + 1).tolist() == [5, 5, 4, 4, 3, 3, 2, 2, 1, 1]
    assert (counts[:, KEYS.index("breath")].argmax(axis=1) + 1).tolist() == [3] * 8 + [5, 5]
    assert counts.sum() == 20


def test_tempering_brings_overconfident_odds_back():
    random = np.random.default_rng(0)
    log_odds = random.normal(0, 2, 5000)
    human = random.random(5000) < sigmoid(log_odds)
    assert verdict_fit.temper(2 * log_odds, human, np.ones(5000)) == pytest.approx(0.5, abs=0.05)


def test_folds_too_small_to_learn_a_trait_give_no_score_rather_than_a_half():
    small = trained(simulated.sample(rows=rating_fit.FEWEST_RATED + 2))
    assert small.model.sources and np.isnan(small.held_out_log_odds).all()
