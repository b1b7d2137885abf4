"""Logistic regression that can start from a score already given, which scikit-learn's cannot."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from judges.text.calibration import Calibration, Flags, Floats
from judges.text.windows import Windows


def regress(
    features: Any, human: Flags, weight: Floats, penalty: float, start: Floats | float = 0.0
) -> tuple[Floats, float]:
    """The coefficients and intercept to add to `start`. All are penalised, so few examples move little."""

    def loss(terms: Floats) -> tuple[float, Floats]:
        log_odds = start + features @ terms[:-1] + terms[-1]
        errors = weight * (expit(log_odds) - human)
        misfit = weight @ (np.logaddexp(0, log_odds) - human * log_odds)
        gradient = np.append(features.T @ errors, errors.sum()) + penalty * terms
        return float(misfit + penalty / 2 * terms @ terms), gradient

    options = {"maxiter": 100, "ftol": 1e-6}
    terms = minimize(loss, np.zeros(features.shape[1] + 1), jac=True, method="L-BFGS-B", options=options).x
    return terms[:-1], float(terms[-1])


def lesson(
    features: Any, scores: Floats, windows: Windows, calibration: Calibration, penalty: float
) -> tuple[Floats, float]:
    """What new examples add to a judge's coefficients and intercept, given its present scores."""
    weights = len(scores) * windows.weights(windows.without(()))
    start = calibration.margin(scores, windows.words)
    return regress(features, windows.human, weights, penalty, start)
