"""Means of traits, and how far each can be trusted."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from judges.traits.catalogue import HIGHEST, LOWEST

# A few scores that happen to agree are no proof. This is about what rounding to whole ratings adds.
_LEAST_SPREAD = 0.3
# Student's t at 95%, by degrees of freedom, where the series in `_t` is poor.
_FIRST_TS = {1: 12.71, 2: 4.30, 3: 3.18, 4: 2.78}


@dataclass(frozen=True, slots=True)
class Score:
    value: float
    # To the log odds of a person. Zero where the traits do not make the verdict.
    contribution: float = 0.0


@dataclass(frozen=True, slots=True)
class Figure:
    mean: float
    spread: float
    count: int
    contribution: float

    @classmethod
    def of(cls, scores: Sequence[Score]) -> "Figure":
        whole = averaged(scores)
        squares = sum((score.value - whole.value) ** 2 for score in scores)
        return cls(whole.value, math.sqrt(squares / max(1, len(scores) - 1)), len(scores), whole.contribution)

    @property
    def margin(self) -> float:
        """Half of a 95% interval."""
        if self.count < 2:
            return math.inf
        return _t(self.count - 1) * max(self.spread, _LEAST_SPREAD) / math.sqrt(self.count)

    def is_near(self, other: "Figure") -> bool:
        return abs(self.mean - other.mean) <= math.hypot(self.margin, other.margin)

    def as_json(self) -> dict[str, Any]:
        low, high = max(LOWEST, self.mean - self.margin), min(HIGHEST, self.mean + self.margin)
        interval = [round(end, 2) if self.count > 1 else None for end in (low, high)]
        return {"mean": round(self.mean, 2), "count": self.count, "low": interval[0], "high": interval[1]}


def averaged(scores: Sequence[Score]) -> Score:
    return Score(
        statistics.fmean(score.value for score in scores),
        statistics.fmean(score.contribution for score in scores),
    )


def _t(freedom: int) -> float:
    return _FIRST_TS.get(freedom, 1.96 + 2.4 / freedom + 3 / freedom**2)
