"""Fits an expert on the wording of each corpus of machines, and sets its bar on people whom it never saw."""

from functools import cache
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from judges.style.recognising import Recogniser
from judges.text.calibration import Flags, Floats, log_length
from judges.text.folds import TOO_FEW_CORPORA
from judges.text.windows import Windows
from turinggame.core.errors import SetupError

Corpora = frozenset[str]

# The share of people who pass one expert's bar.
_FALSE_ALARMS = 0.02
_PENALTY, _STEPS, _LEAST_USE = 1e-3, 10, 1e-4


class Experts:
    def __init__(self, windows: Windows, wording: Any) -> None:
        self._windows, self._wording = windows, wording
        self._expert, self._bar = cache(self._fit_expert), cache(self._fit_bar)

    def recogniser(self, rows: Flags, vouching: Flags) -> Recogniser:
        """Its experts learn from `rows`, and its bars are set on the people among `vouching`."""
        people, machines = self._corpora(rows, human=True), sorted(self._corpora(rows, human=False))
        bars, tilts = np.array([self._bar(each, self._corpora(vouching, human=True)) for each in machines]).T
        experts, usual = map(np.array, zip(*(self._expert(each, people) for each in machines), strict=True))
        return Recogniser(experts, usual + bars, tilts)

    def _corpora(self, rows: Flags, human: bool) -> Corpora:
        return frozenset(self._windows.corpus[rows & (self._windows.human == human)].tolist())

    def _rows(self, corpora: Corpora, human: bool) -> Flags:
        return ~self._windows.without(corpora) & (self._windows.human == human)

    def _fit_expert(self, machines: str, people: Corpora) -> tuple[Floats, float]:
        rows = self._rows(people, human=True) | self._rows(frozenset([machines]), human=False)
        return _ridge(self._wording[rows], self._windows.human[rows], self._windows.weights(rows))

    def _fit_bar(self, machines: str, people: Corpora) -> tuple[float, float]:
        if len(people) < 2:
            raise SetupError(TOO_FEW_CORPORA)
        likeness, weight = np.zeros((2, len(self._windows.human)))
        for corpus in people:
            own = self._rows(frozenset([corpus]), human=True)
            expert, usual = self._expert(machines, people - {corpus})
            likeness[own], weight[own] = self._wording[own] @ expert - usual, 1 / own.sum()
        lengths = log_length(self._windows.words)
        # The bar rises for a short chat if people's likeness does, and never falls for one.
        covariance = np.cov(lengths, likeness, aweights=weight, bias=True)
        tilt = min(0.0, float(covariance[0, 1] / (covariance[0, 0] + 1e-9)))
        bar = np.quantile(likeness - tilt * lengths, 1 - _FALSE_ALARMS, weights=weight, method="inverted_cdf")
        return float(bar), tilt


def _ridge(table: Any, human: Flags, weight: Floats) -> tuple[Floats, float]:
    """Slots' weights that give machines about 1 more than the usual score and people 1 less, and that score.

    A slot that one kind uses far more than the other is penalised less.
    """
    weight, by_slot = weight.astype(np.float32), table.T
    of_people, of_machines = by_slot @ (weight * human), by_slot @ (weight * ~human)
    scale = np.abs(np.log((of_machines + _LEAST_USE) / (of_people + _LEAST_USE)))
    usual = of_people + of_machines

    def normal_equations(terms: Floats) -> Floats:
        slots = scale * terms
        return scale * (by_slot @ (weight * (table @ slots - usual @ slots))) + _PENALTY * terms

    operator = LinearOperator((len(scale), len(scale)), normal_equations, dtype=np.float32)
    terms, _ = cg(operator, scale * (of_machines - of_people), maxiter=_STEPS)
    # Rounded as it is stored, so that the weights that ship are the ones that were calibrated.
    expert = (scale * terms).astype(np.float16).astype(np.float32)
    return expert, float(usual @ expert)
