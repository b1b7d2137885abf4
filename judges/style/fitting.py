"""Fits the style judge, with any corpora left out.

A free fit learns to tell the corpora apart, and does no better than chance on a new one. So the habits keep
close to equal weights, and a word counts only as far as the corpora of each kind agree on it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from judges.style.cues import CUES
from judges.style.model import Model, habits, measure, wording_table
from judges.text.calibration import UNCALIBRATED, Flags, Floats
from judges.text.folds import Folds
from judges.text.logistic import regress
from judges.text.windows import from_sources
from judges.training.sources import Source

_WINDOWS_A_CORPUS = 900
_HABIT_WEIGHT, _HABIT_PENALTY = 0.22, 3.0
# The standard deviation of the wording's part in the score. More helps on known machines, less on new ones.
WORDING_WEIGHT = 0.5
_LEAST_USE, _LEAST_DISAGREEMENT = 2e-4, 1e-3


class Trainer:
    def __init__(self, sources: Sequence[Source], wording_weight: float = WORDING_WEIGHT) -> None:
        self._windows = windows = from_sources(sources, _WINDOWS_A_CORPUS)
        self._wording_weight = wording_weight
        self._measured = measure(windows.readings)
        self._wording = wording_table(windows.readings)
        groups = sorted(set(zip(windows.corpus.tolist(), windows.human.tolist(), strict=True)))
        self._uses = {
            (corpus, human): np.sqrt(self._wording[own].mean(axis=0) + _LEAST_USE)
            for corpus, human in groups
            for own in [(windows.corpus == corpus) & (windows.human == human)]
        }
        self._folds = Folds(windows, self._fit, self._score)

    def without(self, corpora: Iterable[str] = ()) -> Model:
        model, calibration = self._folds.without(corpora)
        return replace(model, calibration=calibration)

    def _fit(self, rows: Flags) -> Model:
        weight, measured = self._windows.weights(rows), self._measured[rows]
        usual = weight @ measured
        spread = np.sqrt(weight @ (measured - usual) ** 2) + 1e-3
        table = habits(measured, usual, spread)
        equal = _HABIT_WEIGHT * np.array([1 if cue.is_human else -1 for cue in CUES])
        middle = float(weight @ table @ equal)
        change, _ = regress(table, self._windows.human[rows], weight, _HABIT_PENALTY, table @ equal - middle)
        slots = self._agreed_weights(set(self._windows.corpus[rows].tolist()))
        scores = (self._wording @ slots)[rows]
        scale = self._wording_weight / np.sqrt(weight @ (scores - weight @ scores) ** 2)
        intercept = -float(weight @ (table @ (equal + change) + scale * scores))
        return Model(usual, spread, equal + change, scale * slots, intercept, UNCALIBRATED)

    def _agreed_weights(self, corpora: set[str]) -> Floats:
        """The gap in a slot's use between people and machines, over how much each kind's corpora differ."""
        people, machines = (
            np.array(
                [use for (corpus, human), use in self._uses.items() if human == kind and corpus in corpora]
            )
            for kind in (True, False)
        )
        ours, theirs = people.mean(axis=0), machines.mean(axis=0)
        disagreement = people.var(axis=0) + machines.var(axis=0) + _LEAST_DISAGREEMENT
        return (ours - theirs) / (ours + theirs) / disagreement

    def _score(self, model: Model, rows: Flags) -> Floats:
        return model.scores(self._measured[rows], self._wording[rows])
