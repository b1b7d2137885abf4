import numpy as np
import pytest
from scipy.special import expit

from judges.traits import ordinal
from tests.judges.traits.simulated import known_layer, ratings_by

TRUTH = known_layer(traits=4, features=5)
SEES_ALL = np.ones((4, 5), bool)


def features(rows):
    return np.random.default_rng(3).normal(size=(rows, 5))


def test_it_recovers_known_weights_though_a_third_of_the_ratings_are_missing():
    given = features(9000)
    found = ordinal.fit(given, ratings_by(TRUTH, given, missing=1 / 3), SEES_ALL, ridge=0.1)
    assert found.weights == pytest.approx(TRUTH.weights, abs=0.1)
    assert found.biases == pytest.approx(TRUTH.biases, abs=0.1)
    assert found.cuts == pytest.approx(TRUTH.cuts, abs=0.12)
    assert (np.diff(found.thresholds) > 0).all() and (found.scales > 0).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_matches_finite_differences(seed):
    given, random = features(40), np.random.default_rng(seed)
    counts = ratings_by(TRUTH, given, missing=0.3) + ratings_by(TRUTH, given, missing=0.5, seed=9)
    objective = ordinal.Objective(given, counts, random.random((4, 5)) > 0.3, ridge=0.7)
    at, step = random.normal(0, 0.7, objective.size), 1e-6
    slopes = [(objective(at + by)[0] - objective(at - by)[0]) / (2 * step) for by in step * np.eye(len(at))]
    assert objective(at)[1] == pytest.approx(slopes, abs=1e-5)


def test_the_loss_is_the_ratings_negative_log_likelihood():
    counts = ratings_by(TRUTH, given := features(30), missing=0.3)
    at_most = expit(TRUTH.scales[:, None] * TRUTH.thresholds - TRUTH.latent(given)[..., None])
    chances = np.diff(at_most, prepend=0, append=1)
    loss = ordinal.Objective(given, counts, SEES_ALL, ridge=0).surprise(TRUTH)[0]
    assert loss == pytest.approx(-(counts * np.log(chances)).sum())
    assert ordinal.expected_rating(TRUTH.latent(given), TRUTH.cuts) == pytest.approx(
        chances @ [1, 2, 3, 4, 5]
    )


def test_a_missing_rating_adds_nothing():
    counts = ratings_by(TRUTH, given := features(60))
    counts[30:] = 0
    whole, rated = (ordinal.Objective(given[:rows], counts[:rows], SEES_ALL, 1) for rows in (60, 30))
    at = np.random.default_rng(0).normal(size=whole.size)
    assert whole(at)[0] == pytest.approx(rated(at)[0])
    assert whole(at)[1] == pytest.approx(rated(at)[1])


def test_it_stays_finite_where_everyone_gave_one_rating():
    counts = np.zeros((50, 4, 5))
    counts[..., 2] = 1
    found = ordinal.fit(given := 1000 * features(50), counts, SEES_ALL, ridge=1)
    assert ordinal.expected_rating(found.latent(given), found.cuts) == pytest.approx(3, abs=0.05)
