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


@dataclass(frozen=True)
class Calibration:
    # The score at which a person and a machine are called even.
    threshold: float
    slope_above: float
    slope_below: float
    # The slopes grow with this power of the number of words.
    growth: float

    @classmethod
    def from_array(cls, terms: Floats) -> "Calibration":
        return cls(*terms.tolist())

    def to_array(self) -> Floats:
        return np.array(astuple(self))

    def slope(self, score: Floats | float, words: Floats | int) -> Floats:
        slope = np.where(score >= self.threshold, self.slope_above, self.slope_below)
        return slope * (np.minimum(words, _MOST_WORDS) / _USUAL_WORDS) ** self.growth

    def log_odds(self, score: Floats | float, words: Floats | int) -> Floats:
        return self.slope(score, words) * (score - self.threshold)

    def p_human(self, score: float, words: int) -> float:
        return 1 / (1 + math.exp(-float(self.log_odds(score, words).clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS))))


def calibrate(
    scores: Floats, words: Floats, human: Flags, weight: Floats, most_accused: float
) -> Calibration:
    """The likeliest terms, with the threshold lowered if it would accuse more than that share of people."""
    from scipy.optimize import minimize

    signs = np.where(human, 1, -1)

    def loss(*terms: float) -> float:
        log_odds = Calibration(*terms).log_odds(scores, words)
        return float(np.average(np.logaddexp(0, -signs * log_odds), weights=weight))

    slopes, growths = (0.01, 20), (0, 1)
    spread = (scores.min(), scores.max())
    even = minimize(lambda at: loss(at[0], at[1], at[1], at[2]), [0, 1, 0], bounds=[spread, slopes, growths])
    fair = np.quantile(scores[human], most_accused, weights=weight[human], method="inverted_cdf")
    threshold = float(min(even.x[0], fair))
    rest = minimize(lambda at: loss(threshold, *at), [1, 1, 0], bounds=[slopes, slopes, growths])
    return Calibration(threshold, *rest.x.tolist())
