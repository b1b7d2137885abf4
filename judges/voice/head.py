"""The trained part: a logistic regression on a window's features, and its calibration."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

Numbers = NDArray[Any]

# The mean loss is set against this times half the squared length of the standardised weights.
PENALTY = 0.3
# On fewer exhibits than this, new weights keep closer to the old.
_WORTH_OF_OLD_WEIGHTS = 200
_EXPERT = "expert_"


@dataclass(frozen=True)
class Head:
    mean: Numbers
    scale: Numbers
    weights: Numbers
    bias: float
    # From a score to the log odds of a person.
    slope: float = 1.0
    offset: float = 0.0

    @classmethod
    def of(cls, arrays: Mapping[str, Numbers]) -> "Head":
        return cls(arrays["mean"], arrays["scale"], arrays["weights"], *arrays["scalars"].tolist())

    @property
    def arrays(self) -> dict[str, Numbers]:
        scalars = np.array([self.bias, self.slope, self.offset])
        return {"mean": self.mean, "scale": self.scale, "weights": self.weights, "scalars": scalars}

    def standardised(self, features: Numbers) -> Numbers:
        return (features - self.mean) / self.scale

    def log_odds(self, features: Numbers) -> Numbers:
        return self.slope * (self.standardised(features) @ self.weights + self.bias) + self.offset

    def over_time(self, frames: Sequence[Numbers], parts: int) -> Numbers:
        """The log odds of each equal part of a window. Their mean is the window's own."""
        pulls = self.slope * self.weights / self.scale
        found, at = np.full(parts, self.log_odds(np.zeros_like(pulls))), 0
        for tap in frames:
            of_mean, of_spread = np.split(pulls[at : (at := at + 2 * tap.shape[1])], 2)
            # A deviation is the mean of each frame's squared distance, divided by that deviation.
            spread = (tap - tap.mean(0)) ** 2 / np.maximum(tap.std(0), 1e-9)
            each = tap @ of_mean + spread @ of_spread
            found += [
                each.mean() + (part - each.mean()).sum() * parts / len(each)
                for part in np.array_split(each, parts)
            ]
        return found


@dataclass(frozen=True)
class Heads:
    """One for any engine, and an expert on the site's own voices. The more suspicious has the say."""

    general: Head
    expert: Head | None = None

    @classmethod
    def of(cls, arrays: Mapping[str, Numbers]) -> "Heads":
        experts = {name.removeprefix(_EXPERT): each for name, each in arrays.items() if _EXPERT in name}
        return cls(Head.of(arrays), Head.of(experts) if experts else None)

    @property
    def each(self) -> list[Head]:
        return [head for head in (self.general, self.expert) if head]

    @property
    def arrays(self) -> dict[str, Numbers]:
        experts = self.expert.arrays if self.expert else {}
        return self.general.arrays | {_EXPERT + name: each for name, each in experts.items()}

    def log_odds(self, features: Numbers) -> Numbers:
        return np.min([head.log_odds(features) for head in self.each], axis=0)


def fit(features: Numbers, human: Numbers, shares: Numbers, penalty: float = PENALTY) -> Head:
    mean, scale = features.mean(0), features.std(0) + np.float32(1e-4)
    blank = Head(mean, scale, np.zeros_like(mean), 0.0)
    return _moved(blank, features, human, shares, penalty)


def refit(head: Head, features: Numbers, human: Numbers, shares: Numbers, exhibits: int) -> Head:
    """Drawn towards the old weights where `fit` is drawn towards zero, since their data is not to hand."""
    folded = Head(head.mean, head.scale, head.slope * head.weights, head.slope * head.bias + head.offset)
    return _moved(folded, features, human, shares, PENALTY * (1 + _WORTH_OF_OLD_WEIGHTS / exhibits))


def calibrated(head: Head, scores: Numbers, human: Numbers, shares: Numbers, most_accused: float) -> Head:
    """`scores` are what heads like this one gave to sources that they had not seen.

    People get the benefit of the doubt: even odds lie no higher than where few of them are accused.
    """
    one = np.ones(1, np.float32)
    line = _moved(Head(0 * one, one, one, 0.0), scores[:, None], human, shares, 0.01)
    slope = float(line.weights[0])
    lowest = np.quantile(slope * scores[human], most_accused, weights=shares[human], method="inverted_cdf")
    return replace(head, slope=slope, offset=max(line.bias, -float(lowest)))


def equal_shares(human: Sequence[bool], sources: Sequence[str]) -> Numbers:
    """The two kinds weigh the same, and so do the sources of one kind."""
    sizes = Counter(groups := list(zip(human, sources, strict=True)))
    counts = Counter(kind for kind, _ in sizes)
    return np.array([1 / (len(counts) * counts[group[0]] * sizes[group]) for group in groups])


def _moved(start: Head, features: Numbers, human: Numbers, shares: Numbers, penalty: float) -> Head:
    rows = start.standardised(features).astype(np.float32)
    before, signs = rows @ start.weights + start.bias, np.where(human, 1.0, -1.0)

    def loss(step: Numbers) -> tuple[float, Numbers]:
        margins = signs * (before + rows @ step[1:].astype(np.float32) + step[0])
        errors = -signs * shares * expit(-margins)
        slopes = np.concatenate([[errors.sum()], errors.astype(np.float32) @ rows])
        return shares @ np.logaddexp(0, -margins) + penalty / 2 * step @ step, slopes + penalty * step

    step = minimize(loss, np.zeros(1 + rows.shape[1]), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    weights = (start.weights + step[1:]).astype(np.float32)
    return replace(start, weights=weights, bias=start.bias + float(step[0]))
