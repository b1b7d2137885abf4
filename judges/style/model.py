"""Logistic regression on a chat's habits and its wording, in plain arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from judges.style.cues import CUES
from judges.style.wording import SLOTS, slots_of
from judges.text.calibration import Calibration, Floats
from judges.text.reading import Reading, count_words
from judges.text.windows import Windows

_CUE_SCALE = 0.1
_SITE_PENALTY = 0.3


def measure(readings: Sequence[Reading]) -> Floats:
    return np.array([[cue.measure(reading) for cue in CUES] for reading in readings])


@dataclass(frozen=True)
class Weighing:
    """The score, and the share that each cue and each word has in it."""

    score: float
    # In standard deviations from the usual.
    cues: Floats
    cue_pulls: Floats
    word_pulls: Floats


@dataclass(frozen=True)
class Model:
    usual: Floats
    spread: Floats
    # For the slots, then the cues.
    weights: Floats
    intercept: float
    calibration: Calibration

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Model":
        calibration = Calibration.from_array(arrays["calibration"])
        weights = arrays["weights"].astype(float)
        return cls(arrays["usual"], arrays["spread"], weights, float(arrays["intercept"]), calibration)

    def to_arrays(self) -> dict[str, Any]:
        return {
            "usual": self.usual,
            "spread": self.spread,
            "weights": self.weights.astype(np.float16),
            "intercept": np.array(self.intercept),
            "calibration": self.calibration.to_array(),
        }

    def weigh(self, reading: Reading) -> Weighing:
        cues = standardised(measure([reading]), self.usual, self.spread)[0]
        cue_pulls = _CUE_SCALE * cues * self.weights[SLOTS:]
        slots, values, firsts, lasts = _wording(reading)
        halves, words = values * self.weights[slots] / 2, count_words(reading)
        word_pulls = np.bincount(firsts, halves, words) + np.bincount(lasts, halves, words)
        return Weighing(
            float(self.intercept + cue_pulls.sum() + word_pulls.sum()), cues, cue_pulls, word_pulls
        )

    def taught(self, windows: Windows) -> "Model":
        from judges.text.logistic import regress

        weights = len(windows.human) * windows.weights(windows.without(()))
        table = features(windows.readings, standardised(measure(windows.readings), self.usual, self.spread))
        scores = table @ self.weights + self.intercept
        slope = self.calibration.slope(scores, windows.words).mean()
        start = self.calibration.log_odds(scores, windows.words)
        change, shift = regress(table, windows.human, weights, _SITE_PENALTY, start)
        return replace(self, weights=self.weights + change / slope, intercept=self.intercept + shift / slope)


def standardised(measured: Floats, usual: Floats, spread: Floats) -> Floats:
    return ((measured - usual) / spread).clip(-3, 3)


def features(readings: Sequence[Reading], cues: Floats) -> Any:
    from scipy import sparse

    slots, values, _, _ = zip(*map(_wording, readings), strict=True)
    rows = np.repeat(np.arange(len(readings)), [len(each) for each in slots])
    wording = sparse.csr_array(
        (np.concatenate(values), (rows, np.concatenate(slots))), (len(readings), SLOTS)
    )
    return sparse.hstack([wording, _CUE_SCALE * cues], format="csr")


def _wording(reading: Reading) -> tuple[Any, Floats, Any, Any]:
    """Each use of a slot, with its share of the slot's value. The slots' values have length one."""
    slots, firsts, lasts = np.array(slots_of(reading)).T
    _, which, counts = np.unique(slots, return_inverse=True, return_counts=True)
    values = 1 + np.log(counts)
    return slots, (values / np.linalg.norm(values) / counts)[which], firsts, lasts
