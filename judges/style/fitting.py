"""Fits the style judge, with any corpora left out."""

from collections.abc import Iterable, Sequence

from judges.style.model import Model, features, measure, standardised
from judges.text.calibration import Flags, Floats
from judges.text.folds import Folds
from judges.text.logistic import regress
from judges.text.windows import from_sources
from judges.training.sources import Source

_WINDOWS_A_CORPUS = 700
_PENALTY = 1e-3


class Trainer:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._windows = from_sources(sources, _WINDOWS_A_CORPUS)
        measured = measure(self._windows.readings)
        self._usual, self._spread = measured.mean(axis=0), measured.std(axis=0) + 1e-9
        self._table = features(self._windows.readings, standardised(measured, self._usual, self._spread))
        self._folds = Folds(self._windows, self._fit, lambda fit, rows: self._table[rows] @ fit[0] + fit[1])

    def without(self, corpora: Iterable[str] = ()) -> Model:
        (weights, intercept), calibration = self._folds.without(corpora)
        return Model(self._usual, self._spread, weights, intercept, calibration)

    def _fit(self, rows: Flags) -> tuple[Floats, float]:
        return regress(self._table[rows], self._windows.human[rows], self._windows.weights(rows), _PENALTY)
