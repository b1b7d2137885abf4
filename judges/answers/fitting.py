"""Fits one task's weights, and calibrates them on stimuli and machines that a fit did not see."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from judges.answers.features import Block, Recipe
from judges.answers.model import Model
from judges.benchmark.local.folds import Floats
from judges.exhibits import Answered
from judges.learning import Example
from judges.splits import stable_fraction

FOLDS = 5

# With fewer, a fit that lacked one machine would be too unlike the whole.
_FEWEST_MACHINES_TO_HOLD_OUT = 3
# The hinge's corner is rounded over this much of the margin, so that it has a gradient.
_CORNER = 0.1
_SLOPES, _PULL = (0.05, 10), 0.5

Flags = NDArray[np.bool_]


def fold_of(stimulus: str) -> int:
    return int(FOLDS * stable_fraction("answers", stimulus))


@dataclass(frozen=True)
class Table:
    """Examples of one task, measured."""

    recipe: Recipe
    blocks: list[Block]
    human: Flags
    sources: NDArray[np.str_]
    folds: NDArray[np.intp]

    @classmethod
    def of(cls, recipe: Recipe, examples: Sequence[Example]) -> "Table":
        answers = [cast(Answered, example.exhibit) for example in examples]
        return cls(
            recipe,
            recipe.blocks(answers),
            np.array([example.human for example in examples]),
            np.array([example.source for example in examples]),
            np.array([fold_of(answer.stimulus.key) for answer in answers]),
        )

    def rows(self, chosen: Flags) -> "Table":
        blocks = [block.rows(chosen) for block in self.blocks]
        return Table(self.recipe, blocks, self.human[chosen], self.sources[chosen], self.folds[chosen])

    @property
    def machines(self) -> list[str]:
        return sorted(set(self.sources[~self.human].tolist()))

    def by(self, machine: str | None) -> Flags:
        return ~self.human & (self.sources == machine)

    def importance(self) -> Floats:
        """Its mean is one. People weigh as much as machines, and the sources of a kind weigh the same."""
        keys = list(zip(self.human.tolist(), self.sources.tolist(), strict=True))
        sizes = Counter(keys)
        sources = Counter(human for human, _ in sizes)
        return np.array([len(keys) / 2 / sources[key[0]] / sizes[key] for key in keys])


def fit(table: Table, start: Model | None = None) -> Model:
    """The weights are drawn towards those of `start`, whose scales they keep."""
    start = start or Model.blank(table.blocks)
    design = np.hstack(start.design(table.blocks))
    scores, is_scored = np.zeros(len(design)), np.zeros(len(design), bool)
    for learnt, judged in _calibration_folds(table):
        scores[judged] = _scores(_solved(table.rows(learnt), design[learnt], start), design[judged])
        is_scored |= judged
    model = _solved(table, design, start)
    if len(set(table.human[is_scored])) < 2:
        return model
    slope, shift = _calibration(table.rows(is_scored), scores[is_scored], start.slope)
    return replace(model, slope=slope, bias=model.bias + shift)


def _calibration_folds(table: Table) -> Iterator[tuple[Flags, Flags]]:
    machines = table.machines
    for turn, fold in enumerate(np.unique(table.folds)):
        learnt, judged = table.folds != fold, table.folds == fold
        if len(machines) >= _FEWEST_MACHINES_TO_HOLD_OUT:
            unseen = table.by(machines[turn % len(machines)])
            learnt, judged = learnt & ~unseen, judged & (table.human | unseen)
        if len(set(table.human[learnt])) == 2:
            yield learnt, judged


def _scores(model: Model, design: Floats) -> Floats:
    return design @ model.weights + model.bias


def _solved(table: Table, design: Floats, start: Model) -> Model:
    signs, importance, before = np.where(table.human, 1, -1), table.importance(), _scores(start, design)
    sharpness = 1 / _CORNER if table.recipe.has_hinge else 1
    margin = 1 if table.recipe.has_hinge else 0

    def loss(change: Floats) -> tuple[float, Floats]:
        moved = change[:-1]
        short = sharpness * (margin - signs * (before + design @ moved.astype(np.float32) + change[-1]))
        pull = -signs * importance * expit(short)
        gradient = np.append(pull.astype(np.float32) @ design + moved, pull.sum())
        return importance @ np.logaddexp(0, short) / sharpness + moved @ moved / 2, gradient

    change = minimize(loss, np.zeros(design.shape[1] + 1), jac=True, method="L-BFGS-B", tol=1e-6).x
    return replace(
        start, weights=(start.weights + change[:-1]).astype(np.float32), bias=start.bias + change[-1]
    )


def _calibration(table: Table, scores: Floats, usual_slope: float) -> tuple[float, float]:
    """Platt's slope and shift. Without the shift, the kind with fewer examples is too seldom named."""
    signs, importance = np.where(table.human, 1, -1), table.importance()

    def loss(terms: Floats) -> float:
        slope, shift = terms
        prior = _PULL * ((slope - usual_slope) ** 2 + shift**2)
        return importance @ np.logaddexp(0, -signs * slope * (scores + shift)) + prior

    slope, shift = minimize(loss, [usual_slope, 0], bounds=[_SLOPES, (None, None)]).x
    return float(slope), float(shift)
