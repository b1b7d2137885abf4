"""The ordinal layer: z = W x + c, and P(rating of trait k <= i) = sigmoid(s[k] * b[i] - z[k])."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from judges.traits.catalogue import HIGHEST

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_GAPS = HIGHEST - 2
# Only the product s * b shows in the ratings. A faint pull on both logarithms settles which is which.
_ANCHOR = 0.05
_MOST_LOG = 6.0


@dataclass(frozen=True)
class Layer:
    weights: Floats
    biases: Floats
    # b, which increases and is shared, and s, which is positive and a trait's own.
    thresholds: Floats
    scales: Floats

    @property
    def cuts(self) -> Floats:
        return np.outer(self.scales, self.thresholds)

    def latent(self, features: Floats) -> Floats:
        return features @ self.weights.T + self.biases


class Objective:
    """The ratings' negative log-likelihood, with a ridge on the weights.

    `counts[row, trait, i]` is how many rated it i + 1, so a missing rating is five zeros and adds nothing.
    `sees[trait, feature]` says which weights are free. The others stay zero.
    """

    def __init__(self, features: Floats, counts: Floats, sees: Mask, ridge: float) -> None:
        self._features, self._sees, self._ridge = features, sees, ridge
        self._at_or_below, self._above = counts[..., :-1], counts[..., 1:]
        self._between = counts[..., 1:-1].sum(axis=0)
        self._free, self._traits = int(sees.sum()), len(sees)
        self.size = self._free + 2 * self._traits + _GAPS

    def layer(self, parameters: Floats) -> Layer:
        free, biases, logs = np.split(parameters, [self._free, self._free + self._traits])
        weights = np.zeros(self._sees.shape)
        weights[self._sees] = free
        thresholds = np.concatenate([[0], np.exp(logs[-_GAPS:]).cumsum()])
        return Layer(weights, biases, thresholds - thresholds.mean(), np.exp(logs[:-_GAPS]))

    def bounds(self) -> list[tuple[float | None, float | None]]:
        logs = self._traits + _GAPS
        return [*[(None, None)] * (self.size - logs), *[(-_MOST_LOG, _MOST_LOG)] * logs]

    def surprise(self, layer: Layer) -> tuple[float, Floats, Floats]:
        """The likelihood term, and its gradients by z and by the cuts."""
        margins = layer.cuts - layer.latent(self._features)[..., None]
        gaps = np.diff(layer.cuts)
        # sigmoid(u) - sigmoid(l) = sigmoid(u) * sigmoid(-l) * (1 - exp(l - u)), which never rounds to zero.
        below, spread = -np.logaddexp(0, -margins), -np.expm1(-gaps)
        loss = -(self._at_or_below * below + self._above * (below - margins)).sum()
        loss -= (self._between * np.log(spread)).sum()
        chances = np.exp(below)
        by_margin = self._above * chances - self._at_or_below * (1 - chances)
        by_gap = -self._between * (1 - spread) / spread
        by_cut = by_margin.sum(axis=0)
        by_cut[:, 1:] += by_gap
        by_cut[:, :-1] -= by_gap
        return float(loss), -by_margin.sum(axis=2), by_cut

    def __call__(self, parameters: Floats) -> tuple[float, Floats]:
        layer = self.layer(parameters)
        loss, by_latent, by_cut = self.surprise(layer)
        free, logs = parameters[: self._free], parameters[self._free + self._traits :]
        by_threshold = layer.scales @ by_cut
        by_step = (by_threshold - by_threshold.mean())[::-1].cumsum()[::-1][1:]
        by_log = np.concatenate([(by_cut * layer.cuts).sum(axis=1), by_step * np.diff(layer.thresholds)])
        by_weight = (by_latent.T @ self._features)[self._sees] + self._ridge * free
        gradient = np.concatenate([by_weight, by_latent.sum(axis=0), by_log + _ANCHOR * logs])
        return loss + float(self._ridge * free @ free + _ANCHOR * logs @ logs) / 2, gradient


def fit(features: Floats, counts: Floats, sees: Mask, ridge: float) -> Layer:
    # Judging needs no scipy, which is slow to import.
    from scipy.optimize import minimize

    objective = Objective(features, counts, sees, ridge)
    found = minimize(
        objective,
        np.zeros(objective.size),
        jac=True,
        method="L-BFGS-B",
        bounds=objective.bounds(),
        options={"maxiter": 300, "ftol": 1e-7},
    )
    return objective.layer(found.x)


def expected_rating(latent: Floats, cuts: Floats) -> Floats:
    return HIGHEST - sigmoid(cuts - latent[..., None]).sum(axis=-1)


def sigmoid(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2
