"""A trial's figures. People and machines each weigh half, shared equally among their sources."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judges.scorecard.trials import Outcome

Floats = NDArray[np.float64]

_DRAWS = 500
# Below this, resampling speakers would say too little, so a source's exhibits are resampled.
_FEWEST_SPEAKERS = 5
# A source with fewer verdicts weighs less, or a handful of clips could carry a score.
_FULL_SOURCE = 25
_CONFIDENCE_EDGES = (0.6, 0.7, 0.8, 0.9)
_LEAST_CHANCE = 1e-4


class Sample:
    """The outcomes that have a verdict. It needs some of each kind."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        given = [outcome for outcome in outcomes if outcome.p_human is not None]
        self.p_human = np.array([outcome.p_human for outcome in given], dtype=float)
        self.human = np.array([outcome.human for outcome in given], dtype=bool)
        self.right = (self.p_human >= 0.5) == self.human
        self._ranks = np.unique(self.p_human, return_inverse=True)[1]
        rows: dict[tuple[bool, str], list[int]] = defaultdict(list)
        for row, outcome in enumerate(given):
            rows[outcome.human, outcome.source].append(row)
        self._kinds = [
            [_Source(own, [given[row].speaker for row in own]) for key, own in rows.items() if key[0] == kind]
            for kind in (True, False)
        ]

    @property
    def has_both_kinds(self) -> bool:
        return all(self._kinds)

    def weights(self) -> Floats:
        weights = np.zeros(len(self.human))
        for sources in self._kinds:
            whole = 2 * sum(source.share for source in sources)
            for source in sources:
                weights[source.rows] = source.share / (whole * len(source.rows))
        return weights

    def resampled_weights(self) -> Iterator[Floats]:
        """Draws sources, and then speakers within each, so an interval speaks of sources yet to be met."""
        random = np.random.default_rng(0)
        for _ in range(_DRAWS):
            weights = np.zeros(len(self.human))
            for sources in self._kinds:
                drawn = [sources[number] for number in random.integers(len(sources), size=len(sources))]
                whole = 2 * sum(source.share for source in drawn)
                for source in drawn:
                    times = source.resampled(random)
                    weights[source.rows] += source.share * times / (whole * times.sum())
            yield weights

    def balanced(self, weights: Floats) -> float:
        return float(weights @ self.right)

    def accused(self, weights: Floats) -> float:
        return float(2 * weights @ (self.human & ~self.right))

    def auc(self, weights: Floats) -> float:
        people, machines = (
            np.bincount(self._ranks, 2 * weights * kind) for kind in (self.human, ~self.human)
        )
        return float(people @ (np.cumsum(machines) - machines / 2))

    def losses(self) -> Floats:
        return -np.log(np.where(self.human, self.p_human, 1 - self.p_human).clip(_LEAST_CHANCE))


class _Source:
    def __init__(self, rows: Sequence[int], speakers: Sequence[str]) -> None:
        self.rows, self.share = np.array(rows), min(1, len(rows) / _FULL_SOURCE)
        named, numbers = np.unique(speakers, return_inverse=True)
        self._units = numbers if len(named) >= _FEWEST_SPEAKERS else np.arange(len(rows))

    def resampled(self, random: np.random.Generator) -> NDArray[np.integer]:
        count = self._units.max() + 1
        return np.bincount(random.integers(count, size=count), minlength=count)[self._units]


def figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """With no verdict on people, or none on machines, it gives only the counts."""
    sample = Sample(outcomes)
    counts = {
        "verdicts": len(sample.human),
        "abstained": len(outcomes) - len(sample.human),
        "sources": _by_source(outcomes),
    }
    if not sample.has_both_kinds:
        return counts
    weights, measures = sample.weights(), (sample.balanced, sample.auc, sample.accused)
    balanced, auc, accused = (measure(weights) for measure in measures)
    draws = [[measure(drawn) for measure in measures] for drawn in sample.resampled_weights()]
    bounds = np.quantile(draws, [0.025, 0.975], axis=0).T
    people = int(sample.human.sum())
    fewer = min(people, len(sample.human) - people)
    low, high = _widened(bounds[0], balanced, 2 * fewer)
    bins = _calibration(sample, weights)
    return counts | {
        "balanced": round(balanced, 4),
        "low": low,
        "high": high,
        "auc": round(auc, 4),
        "auc_interval": _widened(bounds[1], auc, 2 * fewer),
        "accused": round(accused, 4),
        "accused_interval": _widened(bounds[2], accused, people),
        "calibration": bins,
        "calibration_error": round(sum(bin["weight"] * abs(bin["sure"] - bin["right"]) for bin in bins), 4),
    }


def _widened(bounds: Floats, share: float, count: int) -> list[float]:
    """To Wilson's interval at least: resampling a flawless sample gives no width at all."""
    z2 = 1.96**2 / count
    middle = (share + z2 / 2) / (1 + z2)
    half = math.sqrt(max(0, z2 * share * (1 - share) + z2**2 / 4)) / (1 + z2)
    low, high = min(bounds[0], middle - half), max(bounds[1], middle + half)
    return [round(float(max(0, low)), 4), round(float(min(1, high)), 4)]


def _calibration(sample: Sample, weights: Floats) -> list[dict[str, float]]:
    sure = np.maximum(sample.p_human, 1 - sample.p_human)
    bins = np.digitize(sure, _CONFIDENCE_EDGES)
    return [
        {
            "from": (0.5, *_CONFIDENCE_EDGES)[bin],
            "verdicts": int(inside.sum()),
            "weight": round(float(weights[inside].sum()), 4),
            "sure": round(float(np.average(sure[inside], weights=weights[inside])), 4),
            "right": round(float(np.average(sample.right[inside], weights=weights[inside])), 4),
        }
        for bin in np.unique(bins)
        for inside in [bins == bin]
    ]


def _by_source(outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    grouped: dict[tuple[bool, str], list[float | None]] = defaultdict(list)
    for outcome in outcomes:
        grouped[not outcome.human, outcome.source].append(outcome.p_human)
    return [
        {
            "source": source,
            "human": not is_machine,
            "verdicts": sum(p is not None for p in chances),
            "right": sum(p is not None and (p < 0.5) == is_machine for p in chances),
            "abstained": chances.count(None),
        }
        for (is_machine, source), chances in sorted(grouped.items())
    ]
