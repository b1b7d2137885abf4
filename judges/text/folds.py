"""Fits with whole corpora left out, and calibrates on what those fits say of the corpora that they lack."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

import numpy as np

from judges.text.calibration import Calibration, Flags, Floats, calibrate
from judges.text.windows import Windows
from turinggame.core.errors import SetupError

Fitted = TypeVar("Fitted")

MOST_ACCUSED = 0.1
TOO_FEW_CORPORA = "Calibration leaves each corpus out, so it takes two of each kind."


class Folds(Generic[Fitted]):
    """`fit` learns from the windows that it is given, and `score` scores those that it is given."""

    def __init__(
        self, windows: Windows, fit: Callable[[Flags], Fitted], score: Callable[[Fitted, Flags], Floats]
    ) -> None:
        self._windows, self._fit, self._score = windows, fit, score
        self._scores: dict[frozenset[str], Floats] = {}

    def without(
        self, corpora: Iterable[str] = (), most_accused: float = MOST_ACCUSED
    ) -> tuple[Fitted, Calibration]:
        """Those corpora have no say in the fit, nor in the fits that calibrate it."""
        windows, absent = self._windows, frozenset(corpora)
        rows = windows.without(absent)
        fitted = self._fit(rows)
        scores = np.full(len(rows), np.nan)
        for corpus in np.unique(windows.corpus[rows]).tolist():
            own = windows.corpus == corpus
            scores[own] = self._strangers_scores(absent | {corpus})[own]
        rows &= ~np.isnan(scores)
        if not windows.has_both_kinds(rows):
            raise SetupError(TOO_FEW_CORPORA)
        weights = windows.weights(rows)
        return fitted, calibrate(
            scores[rows], windows.words[rows], windows.human[rows], weights, most_accused
        )

    def _strangers_scores(self, absent: frozenset[str]) -> Floats:
        if absent not in self._scores:
            rows = self._windows.without(absent)
            scores = self._scores[absent] = np.full(len(rows), np.nan)
            if self._windows.has_both_kinds(rows):
                scores[~rows] = self._score(self._fit(rows), ~rows)
        return self._scores[absent]
