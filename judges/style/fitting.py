"""Fits the style judge, with any corpora left out."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from judges.style.cues import CUES
from judges.style.experts import Experts
from judges.style.model import Model, habits, measure
from judges.style.wording import SLOTS, table_of
from judges.text.calibration import UNCALIBRATED, Flags, Floats
from judges.text.folds import Folds
from judges.text.logistic import regress
from judges.text.windows import from_sources
from judges.training.sources import Source

_WINDOWS_A_CORPUS = 1200
# A free fit learns to tell the corpora apart, so the habits are held close to their starting weights.
_HABIT_WEIGHT, _HABIT_PENALTY = 0.22, 3.0
# Under the 10% that is aimed for, since people unlike any in the data fare worse.
_MOST_ACCUSED = 0.08


class Trainer:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._windows = windows = from_sources(sources, _WINDOWS_A_CORPUS, more_people=True)
        windows.require_both_kinds()
        self._measured, self._wording = measure(windows.readings), table_of(windows.readings)
        self._experts = Experts(windows, self._wording)

    def without(self, corpora: Collection[str] = ()) -> Model:
        # The fits that calibrate it share its bars, since they may have too few corpora to set their own.
        fit = partial(self._fit, vouching=self._windows.without(corpora))
        model, calibration = Folds(self._windows, fit, self._score).without(corpora, _MOST_ACCUSED)
        return replace(model, calibration=calibration)

    def _fit(self, rows: Flags, vouching: Flags) -> Model:
        weight, measured, human = self._windows.weights(rows), self._measured[rows], self._windows.human
        usual = weight @ measured
        spread = np.sqrt(weight @ (measured - usual) ** 2) + 1e-3
        table = habits(measured, usual, spread)
        middle = weight @ table
        start = _HABIT_WEIGHT * np.array([cue.weight if cue.is_human else -cue.weight for cue in CUES])
        change, _ = regress(table - middle, human[rows], weight, _HABIT_PENALTY, (table - middle) @ start)
        weights, recogniser = start + change, self._experts.recogniser(rows, vouching)
        return Model(
            usual, spread, weights, recogniser, np.zeros(SLOTS), -float(middle @ weights), UNCALIBRATED
        )

    def _score(self, model: Model, rows: Flags) -> Floats:
        return model.scores(self._measured[rows], self._wording[rows], self._windows.words[rows])
