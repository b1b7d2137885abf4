"""Ratings and labels drawn from known weights."""

import numpy as np
from scipy.special import expit

from judges.traits.model import KEYS
from judges.traits.ordinal import Layer
from judges.traits.sample import Sample


def known_layer(traits, features, seed=0):
    random = np.random.default_rng(seed)
    weights, biases = random.normal(0, 0.8, (traits, features)), random.normal(0, 0.4, traits)
    return Layer(weights, biases, np.array([-1.9, -0.3, 0.4, 1.8]), random.uniform(0.7, 1.5, traits))


def ratings_by(layer, features, missing=0.0, seed=1):
    """Counts, drawn by the formula as published."""
    random = np.random.default_rng(seed)
    latent = features @ layer.weights.T + layer.biases
    at_most = expit(layer.scales[:, None] * layer.thresholds - latent[..., None])
    drawn = (random.random((*latent.shape, 1)) > at_most).sum(axis=-1)
    return np.eye(5)[drawn] * (random.random((*latent.shape, 1)) >= missing)


def sample(rows=400, width=4, rated=("fillers", "breath", "accent")):
    """Each speaker has four rows, and people lie higher on the first feature and on every trait."""
    human = np.arange(rows) // 4 % 2 == 0
    features = np.random.default_rng(2).normal(size=(rows, width))
    features[:, 0] += np.where(human, 1.5, -1.5)
    layer = known_layer(len(KEYS), width)
    layer.weights[:] *= 0.3
    layer.weights[:, 0] = 1.2
    return Sample(
        features=features,
        names=("x",) * width,
        sees=np.ones((len(KEYS), width), bool),
        is_ratable=np.ones((rows, len(KEYS)), bool),
        human=human,
        speakers=np.array([f"speaker {row // 4}" for row in range(rows)]),
        sources=np.full(rows, "simulated"),
        may_be_fitted=np.ones(rows, bool),
        ratings={"imported": ratings_by(layer, features) * np.isin(KEYS, rated)[:, None]},
    )
