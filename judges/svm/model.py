"""An SVM with a Gaussian kernel, in plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judges.text.calibration import Calibration, Floats
from judges.text.reading import Reading
from judges.text.windows import Windows

_SITE_PENALTY = 0.3


def text_of(reading: Reading) -> str:
    """In one formatting, so that tidy typing is not the tell."""
    return ". ".join(line.plain for line in reading)


def to_bytes(vectors: Floats) -> NDArray[np.int8]:
    """Each row keeps its direction, in a quarter of the room."""
    return np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)


def to_units(rows: NDArray[np.int8]) -> Floats:
    vectors = rows.astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def kernel(some: Floats, others: Floats, gamma: float) -> Floats:
    """Between vectors of length one."""
    return np.exp(2 * gamma * (some @ others.T - 1))


@dataclass(frozen=True)
class Model:
    support: NDArray[np.int8]
    coefficients: Floats
    intercept: float
    gamma: float
    calibration: Calibration

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Model":
        intercept, gamma = arrays["terms"].tolist()
        calibration = Calibration.from_array(arrays["calibration"])
        return cls(arrays["support"], arrays["coefficients"], intercept, gamma, calibration)

    def to_arrays(self) -> dict[str, Any]:
        return {
            "support": self.support,
            "coefficients": self.coefficients,
            "terms": np.array([self.intercept, self.gamma]),
            "calibration": self.calibration.to_array(),
        }

    @cached_property
    def _support(self) -> Floats:
        return to_units(self.support)

    def scores(self, vectors: Floats) -> Floats:
        return kernel(vectors, self._support, self.gamma) @ self.coefficients + self.intercept

    def taught(self, vectors: Floats, windows: Windows) -> "Model":
        """Moves the coefficients and adds no support vector, so the weights hold no player's embedding."""
        from scipy.linalg import cholesky, solve_triangular

        from judges.text.logistic import lesson

        windows.require_both_kinds()
        # In this basis the penalty is the SVM's own measure of how far its function has moved.
        among = kernel(self._support, self._support, self.gamma).astype(float)
        root = cholesky(among + 1e-3 * np.eye(len(among)), lower=True)
        features = solve_triangular(root, kernel(self._support, vectors, self.gamma), lower=True).T
        change, shift = lesson(features, self.scores(vectors), windows, self.calibration, _SITE_PENALTY)
        step = solve_triangular(root.T, change)
        return replace(self, coefficients=self.coefficients + step, intercept=self.intercept + shift)
