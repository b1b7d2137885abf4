"""A score that adds up a chat's habits and its wording, in plain arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from judges.style.cues import CUES
from judges.style.recognising import Recogniser
from judges.style.wording import SLOTS, table_of, uses_in
from judges.text.calibration import Calibration, Floats
from judges.text.reading import Reading, count_words
from judges.text.windows import Windows

_ONE_SIDED = np.array([cue.less is None for cue in CUES])
# In standard deviations.
_MOST_UNUSUAL, _LEAST_EXCESS, _EXCESS_GAIN = 3, 0.3, 1.5
# Scales for the penalty, so that the site's examples mostly teach wording.
_SITE_PENALTY, _SITE_HABIT_SCALE, _SITE_SLOT_SCALE = 0.1, 0.05, 1.5


@dataclass(frozen=True)
class Weighing:
    """The score, and the share that each habit and each word has in it."""

    score: float
    # How far each is from the usual.
    habits: Floats
    habit_pulls: Floats
    word_pulls: Floats


@dataclass(frozen=True)
class Model:
    # For each cue.
    usual: Floats
    spread: Floats
    habit_weights: Floats
    recogniser: Recogniser
    # Zero until the site teaches it.
    slot_weights: Floats
    intercept: float
    calibration: Calibration

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Model":
        return cls(
            arrays["usual"],
            arrays["spread"],
            arrays["habit_weights"].reshape(len(CUES)),
            Recogniser(arrays["experts"].astype(np.float32), arrays["bars"], arrays["tilts"]),
            arrays["slot_weights"].reshape(SLOTS).astype(float),
            float(arrays["intercept"]),
            Calibration.from_array(arrays["calibration"]),
        )

    def to_arrays(self) -> dict[str, Any]:
        return {
            "usual": self.usual,
            "spread": self.spread,
            "habit_weights": self.habit_weights,
            "experts": self.recogniser.experts.astype(np.float16),
            "bars": self.recogniser.bars,
            "tilts": self.recogniser.tilts,
            "slot_weights": self.slot_weights.astype(np.float16),
            "intercept": np.array(self.intercept),
            "calibration": self.calibration.to_array(),
        }

    def scores(self, measured: Floats, wording: Any, words: Floats) -> Floats:
        of_habits = habits(measured, self.usual, self.spread) @ self.habit_weights
        of_wording = self.recogniser.scores(wording, words) + wording @ self.slot_weights
        return of_habits + of_wording + self.intercept

    def weigh(self, reading: Reading) -> Weighing:
        found = habits(measure([reading]), self.usual, self.spread)[0]
        habit_pulls = found * self.habit_weights
        uses = uses_in(reading)
        recognised = self.recogniser.pulls(uses, count_words(reading))
        word_pulls = uses.by_word(recognised + uses.shares * self.slot_weights[uses.slots])
        score = self.intercept + habit_pulls.sum() + word_pulls.sum()
        return Weighing(float(score), found, habit_pulls, word_pulls)

    def taught(self, windows: Windows) -> "Model":
        from scipy import sparse

        from judges.text.logistic import lesson

        windows.require_both_kinds()
        measured, wording = measure(windows.readings), table_of(windows.readings)
        scaled = _SITE_HABIT_SCALE * habits(measured, self.usual, self.spread)
        table = sparse.hstack([_SITE_SLOT_SCALE * wording, scaled], format="csr")
        change, shift = lesson(
            table, self.scores(measured, wording, windows.words), windows, self.calibration, _SITE_PENALTY
        )
        return replace(
            self,
            habit_weights=self.habit_weights + _SITE_HABIT_SCALE * change[SLOTS:],
            slot_weights=self.slot_weights + _SITE_SLOT_SCALE * change[:SLOTS],
            intercept=self.intercept + shift,
        )


def measure(readings: Sequence[Reading]) -> Floats:
    return np.array([[cue.measure(reading) for cue in CUES] for reading in readings])


def habits(measured: Floats, usual: Floats, spread: Floats) -> Floats:
    unusual = ((measured - usual) / spread).clip(-_MOST_UNUSUAL, _MOST_UNUSUAL)
    return np.where(_ONE_SIDED, _EXCESS_GAIN * (unusual - _LEAST_EXCESS).clip(0), unusual)
