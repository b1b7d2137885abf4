"""Fits the style judge, with any corpora left out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from judges.style.cues import CUES
from judges.style.model import Model, habits, measure
from judges.style.recognising import Recogniser, profile
from judges.style.wording import SLOTS, table_of
from judges.text.calibration import UNCALIBRATED, Flags, Floats
from judges.text.folds import Folds
from judges.text.logistic import regress
from judges.text.windows import from_sources
from judges.training.sources import Source

_WINDOWS_A_CORPUS = 900
# A free fit learns to tell the corpora apart, so the habits are held close to equal weights.
_HABIT_WEIGHT, _HABIT_PENALTY = 0.22, 3.0


class Trainer:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._windows = windows = from_sources(sources, _WINDOWS_A_CORPUS)
        windows.require_both_kinds()
        self._measured, self._wording = measure(windows.readings), table_of(windows.readings)
        names, self._firsts = np.unique(windows.source, return_index=True)
        self._profiles = np.array([profile(self._wording[windows.source == name]) for name in names])
        self._folds = Folds(windows, self._fit, self._score)

    def without(self, corpora: Iterable[str] = ()) -> Model:
        model, calibration = self._folds.without(corpora)
        return replace(model, calibration=calibration)

    def _fit(self, rows: Flags) -> Model:
        weight, measured, human = self._windows.weights(rows), self._measured[rows], self._windows.human
        usual = weight @ measured
        spread = np.sqrt(weight @ (measured - usual) ** 2) + 1e-3
        table = habits(measured, usual, spread)
        middle = weight @ table
        equal = _HABIT_WEIGHT * np.array([1 if cue.is_human else -1 for cue in CUES])
        weights = (
            equal + regress(table - middle, human[rows], weight, _HABIT_PENALTY, (table - middle) @ equal)[0]
        )
        people = self._wording[rows & human]
        machines = self._profiles[(rows & ~human)[self._firsts]]
        recogniser = Recogniser.fitted(profile(people), machines, people, weight[human[rows]])
        return Model(
            usual, spread, weights, recogniser, np.zeros(SLOTS), -float(middle @ weights), UNCALIBRATED
        )

    def _score(self, model: Model, rows: Flags) -> Floats:
        return model.scores(self._measured[rows], self._wording[rows])
