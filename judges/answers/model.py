"""One task's weights: a linear score on scaled features, and the slope that makes it log odds.

A kernel is approximated by random cosines. So no training answer is kept, as a support vector would be, and
new weights can start from the old.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

import numpy as np
from scipy.special import expit

from judges.answers.features import Block
from judges.benchmark.local.folds import Floats

# So few answers cannot vouch for more than 95%.
_MOST_LOG_ODDS = math.log(19)
_COSINES = 2048
# A measure's spread, beside n-grams and embeddings whose rows have a length of one.
_MEASURE_SCALE = 0.15
_LEAST_SPREAD, _MOST_SPREADS = 0.02, 4


@dataclass(frozen=True)
class Model:
    # For each column of the blocks.
    centre: Floats
    spread: Floats
    # For each column of the design.
    weights: Floats
    bias: float = 0
    slope: float = 1

    @classmethod
    def blank(cls, blocks: Sequence[Block]) -> "Model":
        """Scaled to these answers, with nothing learnt."""
        centres, spreads = zip(*map(_scale_of, blocks), strict=True)
        width = sum(_COSINES if block.is_curved else block.values.shape[1] for block in blocks)
        return cls(np.concatenate(centres), np.concatenate(spreads), np.zeros(width, np.float32))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], task: str) -> "Model":
        centre, spread, weights, bias, slope = (arrays[f"{task}_{field.name}"] for field in fields(cls))
        return cls(centre, spread, weights, float(bias), float(slope))

    def to_arrays(self, task: str) -> dict[str, Floats]:
        return {
            f"{task}_{each.name}": np.asarray(getattr(self, each.name), np.float32) for each in fields(self)
        }

    def design(self, blocks: Sequence[Block]) -> list[Floats]:
        edges = np.cumsum([block.values.shape[1] for block in blocks])[:-1]
        scales = zip(blocks, np.split(self.centre, edges), np.split(self.spread, edges), strict=True)
        return [_columns(*scale) for scale in scales]

    def pulls(self, blocks: Sequence[Block]) -> Floats:
        """For each answer, what each block adds to its score."""
        design = self.design(blocks)
        weights = np.split(self.weights, np.cumsum([part.shape[1] for part in design])[:-1])
        return np.column_stack([part @ each for part, each in zip(design, weights, strict=True)])

    def p_human(self, pulls: Floats) -> Floats:
        log_odds = self.slope * (pulls.sum(axis=1, dtype=float) + self.bias)
        return expit(log_odds.clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS))


def _scale_of(block: Block) -> tuple[Floats, Floats]:
    known = np.ma.masked_invalid(block.values)
    centre = known.mean(axis=0).filled(0)
    if block.is_measured:
        return centre, np.maximum(known.std(axis=0).filled(1), _LEAST_SPREAD)
    # A kernel gets the width that scikit-learn's SVC gives it by default.
    spread = max(float(known.std()) / math.sqrt(2), 1e-6) if block.is_curved else 1
    return centre, np.full(len(centre), spread)


def _columns(block: Block, centre: Floats, spread: Floats) -> Floats:
    scaled = np.nan_to_num((block.values - centre) / spread).astype(np.float32)
    if block.is_measured:
        scaled = scaled.clip(-_MOST_SPREADS, _MOST_SPREADS)
    if block.is_curved:
        directions, phases = _cosines(scaled.shape[1])
        return np.cos(scaled @ directions + phases) * np.float32(math.sqrt(2 / _COSINES))
    return scaled * np.float32(_MEASURE_SCALE) if block.is_measured else scaled


@cache
def _cosines(width: int) -> tuple[Floats, Floats]:
    # This generator alone gives the same numbers in every release of numpy.
    random = np.random.RandomState(width)
    directions = random.standard_normal((width, _COSINES)) / math.sqrt(width)
    return directions.astype(np.float32), random.uniform(0, 2 * np.pi, _COSINES).astype(np.float32)
