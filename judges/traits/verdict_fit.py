"""Fits the verdict, a regularised logistic regression on the frozen layer's standardised scores."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from judges.traits.model import Model, Scaling
from judges.traits.ordinal import Floats, Mask
from judges.traits.sample import Sample

# Against a mean loss. Sources differ more than rows do, so it does not fade as rows are added.
_RIDGE = 0.02
# Each trait is defined so that more is more human. The second is for weights that have been tempered.
_LEAST_PULL, _LEAST_TEMPERED_PULL = 0.1, 0.02
# What earlier weights count for, in rows, when more are learnt.
_EARLIER_RIDGE = 20.0


def fitted(model: Model, sample: Sample, *, is_monotone: bool) -> Model:
    """With `is_monotone`, a higher score always counts towards a person."""
    latent, shares = model.latent(sample.features, sample.is_ratable), sample.shares()
    latents = Scaling.of(latent, shares)
    start, least = np.zeros(len(model.pulls) + 1), _LEAST_PULL if is_monotone else None
    found = _regression(latents(latent), sample.human, shares, start, _RIDGE + 1 / len(sample), least)
    return replace(model, latents=latents, pulls=found[:-1], base=float(found[-1]))


def adjusted(model: Model, earlier: Model, sample: Sample, *, is_monotone: bool) -> Model:
    """Drawn towards the earlier verdict, less so the more rows there are."""
    latent, shares = model.latent(sample.features, sample.is_ratable), sample.shares()
    is_new, fresh = (model.weights != earlier.weights).any(axis=1), Scaling.of(latent, shares)
    latents = Scaling(
        np.where(is_new, fresh.mean, earlier.latents.mean),
        np.where(is_new, fresh.spread, earlier.latents.spread),
    )
    start, ridge = np.append(earlier.pulls, earlier.base), _RIDGE + _EARLIER_RIDGE / len(sample)
    least = _LEAST_TEMPERED_PULL if is_monotone else None
    found = _regression(latents(latent), sample.human, shares, start, ridge, least)
    return replace(model, latents=latents, pulls=found[:-1], base=float(found[-1]))


def temper(log_odds: Floats, human: Mask, shares: Floats) -> float:
    """The factor that calibrates held-out log odds. It keeps each verdict's side, and each trait's share."""
    factors = np.geomspace(0.2, 2, 50)
    margins = np.outer(factors, np.where(human, log_odds, -log_odds))
    return float(factors[(log_expit(margins) @ shares).argmax()])


def tempered(model: Model, factor: float) -> Model:
    return replace(model, pulls=factor * model.pulls, base=factor * model.base)


def _regression(
    scores: Floats, human: Mask, shares: Floats, start: Floats, ridge: float, least: float | None
) -> Floats:
    """The weights, and last the base."""
    signed = np.column_stack([scores, np.ones(len(scores))]) * np.where(human, 1, -1)[:, None]

    def loss(terms: Floats) -> tuple[float, Floats]:
        margins, moved = signed @ terms, terms - start
        gradient = ridge * moved - (shares * expit(-margins)) @ signed
        return ridge * moved @ moved / 2 - shares @ log_expit(margins), gradient

    bounds = [*[(least, None)] * scores.shape[1], (None, None)]
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
