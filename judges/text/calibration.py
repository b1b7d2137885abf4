"""Turns a judge's score into log odds that hold on corpora that it never saw."""

import math
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]

# No one in the training data was playing this game, so calibration cannot vouch for more than 95%.
_MOST_LOG_ODDS = math.log(19)
_USUAL_WORDS, _MOST_WORDS = 40, 150
# A judge that does badly on strangers still says which way it leans.
_SLOPES, _GROWTHS = (0.1, 20), (0, 1)


@dataclass(frozen=True)
class Calibration:
    # The score at which a chat of the usual length is called even, and its rise with the log of the length.
    threshold: float
    tilt: float
    slope_above: float
    slope_below: float
    # The slopes grow with this power of the length.
    growth: float

    @classmethod
    def from_array(cls, terms: Floats) -> "Calibration":
        return cls(*terms.tolist())

    def to_array(self) -> Floats:
        return np.array(astuple(self))

    def margin(self, score: Floats | float, words: Floats | int) -> Floats:
        return score - self.threshold - self.tilt * log_length(words)

    def slope(self, score: Floats | float, words: Floats | int) -> Floats:
        slope = np.where(self.margin(score, words) >= 0, self.slope_above, self.slope_below)
        return slope * np.exp(self.growth * log_length(words))

    def log_odds(self, score: Floats | float, words: Floats | int) -> Floats:
        return self.slope(score, words) * self.margin(score, words)

    def p_human(self, score: float, words: int) -> float:
        return 1 / (1 + math.exp(-float(self.log_odds(score, words).clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS))))


UNCALIBRATED = Calibration(0, 0, 1, 1, 0)


def calibrate(
    scores: Floats, words: Floats, human: Flags, weight: Floats, most_accused: float
) -> Calibration:
    """The likeliest terms, with the threshold lowered if it would accuse more than that share of people."""
    from scipy.optimize import minimize

    signs, lengths = np.where(human, 1, -1), log_length(words)
    # The threshold follows people's scores down, so that a person is not accused for saying little.
    covariance = np.cov(lengths[human], scores[human], aweights=weight[human], bias=True)
    tilt = max(0.0, float(covariance[0, 1] / (covariance[0, 0] + 1e-9)))
    level = scores - tilt * lengths

    def loss(threshold: float, *slopes: float) -> float:
        log_odds = Calibration(threshold, tilt, *slopes).log_odds(scores, words)
        return float(np.average(np.logaddexp(0, -signs * log_odds), weights=weight))

    bounds = [np.quantile(level, [0.1, 0.9]), _SLOPES]
    even = minimize(lambda at: loss(at[0], at[1], at[1], 0), [np.median(level), 1], bounds=bounds).x[0]
    fair = np.quantile(level[human], most_accused, weights=weight[human], method="inverted_cdf")
    threshold = float(min(even, fair))
    rest = minimize(lambda at: loss(threshold, *at), [1, 1, 0], bounds=[_SLOPES, _SLOPES, _GROWTHS])
    return Calibration(threshold, tilt, *rest.x.tolist())


def log_length(words: Floats | int) -> Floats:
    return np.log(np.minimum(words, _MOST_WORDS) / _USUAL_WORDS)
