"""Fits the ordinal layer, each trait to one source of ratings. It never reads a label."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from judges.protocol import RatingSource
from judges.traits import ordinal, proxies
from judges.traits.catalogue import HIGHEST
from judges.traits.model import KEYS, Model, Scaling
from judges.traits.ordinal import Floats, Mask
from judges.traits.sample import Sample, folds

PREFERENCE: tuple[RatingSource, ...] = ("players", "imported", "model", "proxy")
FEWEST_RATED = 30
# The correlation that a trait's scores must reach with the ratings of speakers left out.
LEAST_AGREEMENT = 0.3
_FOLDS, _RIDGES, _PROXY_RIDGE = 4, (1000.0, 100.0, 10.0), 10.0
_MOST_PROXY_ROWS = 3000

Agreements = dict[RatingSource, dict[str, float]]


def blank(sample: Sample) -> Model:
    """It measures nothing yet."""
    traits = len(KEYS)
    return Model(
        features=Scaling.of(sample.features),
        weights=np.zeros(sample.sees.shape),
        biases=np.zeros(traits),
        cuts=np.zeros((traits, HIGHEST - 1)),
        sources={},
        latents=Scaling(np.zeros(traits), np.ones(traits)),
        pulls=np.zeros(traits),
        base=0.0,
    )


def taught(model: Model, sample: Sample) -> tuple[Model, Agreements]:
    """Each trait is learnt afresh from the most preferred source that can teach it, or left as it is."""
    features = model.features.bounded(sample.features)
    agreements: Agreements = {}
    for source in (each for each in PREFERENCE[:-1] if each in sample.ratings):
        counts = sample.ratings[source] * sample.is_ratable[..., None]
        is_open = (counts.any(axis=2).sum(axis=0) >= FEWEST_RATED) & _yields_to(source, model.sources)
        if not is_open.any():
            continue
        rows = counts[:, is_open].any(axis=(1, 2))
        given = features[rows], counts[rows][:, is_open], sample.sees[is_open]
        ridge, agreement = _best_ridge(*given, list(folds(sample.speakers[rows], _FOLDS)))
        keys = [KEYS[trait] for trait in np.flatnonzero(is_open)]
        agreements[source] = dict(zip(keys, agreement.round(2).tolist(), strict=True))
        is_open[is_open] = agreement >= LEAST_AGREEMENT
        model = _with_traits(model, is_open, source, features[rows], counts[rows], sample.sees, ridge)
    some = np.arange(0, len(sample), len(sample) // _MOST_PROXY_ROWS + 1)
    counts = proxies.ratings(features[some], sample.names, sample.is_ratable[some])
    is_open = (counts.sum(axis=(0, 2)) >= FEWEST_RATED) & [key not in model.sources for key in KEYS]
    sees = proxies.signs(sample.names) != 0
    return _with_traits(model, is_open, "proxy", features[some], counts, sees, _PROXY_RIDGE), agreements


def _yields_to(source: RatingSource, sources: Mapping[str, RatingSource]) -> list[bool]:
    return [PREFERENCE.index(sources.get(key, "proxy")) >= PREFERENCE.index(source) for key in KEYS]


def _best_ridge(features: Floats, counts: Floats, sees: Mask, left_out: list[Mask]) -> tuple[float, Floats]:
    """With each trait's correlation between scores and ratings, on the rows left out."""
    raters = counts.sum(axis=2)
    means = np.where(raters > 0, counts @ np.arange(HIGHEST) / np.maximum(raters, 1), np.nan)
    standard = Scaling.of(means)(means)
    agreements = {}
    for ridge in _RIDGES:
        latent = np.zeros(raters.shape)
        for rows in left_out:
            # Without the biases, which would lean against the fold that they did not see.
            latent[rows] = features[rows] @ ordinal.fit(features[~rows], counts[~rows], sees, ridge).weights.T
        latent[raters == 0] = np.nan
        agreements[ridge] = (Scaling.of(latent)(latent) * standard).sum(axis=0) / (raters > 0).sum(axis=0)
    # A heavy ridge ranks as well as a light one, but crowds every score towards the middle.
    best = max(each.mean() for each in agreements.values())
    ridge = min(ridge for ridge, each in agreements.items() if each.mean() >= best - 0.015)
    return ridge, agreements[ridge]


def _with_traits(
    model: Model,
    traits: Mask,
    source: RatingSource,
    features: Floats,
    counts: Floats,
    sees: Mask,
    ridge: float,
) -> Model:
    if not traits.any():
        return model
    layer = ordinal.fit(features, counts[:, traits], sees[traits], ridge)
    weights, biases, cuts = model.weights.copy(), model.biases.copy(), model.cuts.copy()
    weights[traits], biases[traits], cuts[traits] = layer.weights, layer.biases, layer.cuts
    sources = {**model.sources, **{KEYS[trait]: source for trait in np.flatnonzero(traits)}}
    return replace(model, weights=weights, biases=biases, cuts=cuts, sources=sources)
