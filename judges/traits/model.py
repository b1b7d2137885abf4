"""A trained trait judge for one challenge, as plain arrays, and the file that holds them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from judges import weights
from judges.protocol import RatingSource
from judges.traits.catalogue import TRAITS
from judges.traits.ordinal import Floats, Mask, expected_rating
from turinggame.core.errors import SetupError

KEYS = tuple(TRAITS)
# In standard deviations. One wild feature must not make a verdict alone.
_FARTHEST = 3


@dataclass(frozen=True)
class Scaling:
    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, values: Floats, shares: Floats | None = None) -> "Scaling":
        is_known = np.isfinite(values)
        known = np.where(is_known, values, 0)
        counted = is_known * (np.ones(len(values)) if shares is None else shares)[:, None]
        counted = counted / np.maximum(counted.sum(axis=0), 1e-12)
        mean = (counted * known).sum(axis=0)
        spread = np.sqrt((counted * (known - mean) ** 2).sum(axis=0))
        return cls(mean, np.where(spread > 1e-9, spread, 1))

    def __call__(self, values: Floats) -> Floats:
        """What is missing becomes the mean, and so weighs nothing."""
        return np.nan_to_num((values - self.mean) / self.spread)

    def bounded(self, values: Floats) -> Floats:
        return self(values).clip(-_FARTHEST, _FARTHEST)


@dataclass(frozen=True)
class Reading:
    """A row for each exhibit, and a column for each trait. A trait that was not measured scores NaN."""

    scores: Floats
    contributions: Floats
    log_odds: Floats


@dataclass(frozen=True)
class Model:
    features: Scaling
    # The ordinal layer, a row a trait.
    weights: Floats
    biases: Floats
    cuts: Floats
    # Whose ratings each trait was learnt from. One that is absent is not measured.
    sources: Mapping[str, RatingSource]
    # The verdict.
    latents: Scaling
    pulls: Floats
    base: float

    def latent(self, features: Floats, is_ratable: Mask) -> Floats:
        is_measured = is_ratable & [key in self.sources for key in KEYS]
        return np.where(is_measured, self.features.bounded(features) @ self.weights.T + self.biases, np.nan)

    def read(self, features: Floats, is_ratable: Mask) -> Reading:
        latent = self.latent(features, is_ratable)
        contributions = self.latents(latent) * self.pulls
        return Reading(
            expected_rating(latent, self.cuts), contributions, self.base + contributions.sum(axis=1)
        )

    def arrays(self) -> dict[str, Any]:
        return {
            "feature_scaling": [self.features.mean, self.features.spread],
            "latent_scaling": [self.latents.mean, self.latents.spread],
            **{name: getattr(self, name) for name in ("weights", "biases", "cuts", "pulls", "base")},
        }


def save(path: Path, models: Mapping[str, Model], card: Mapping[str, Any]) -> None:
    """`models` is by challenge."""
    arrays = {
        f"{challenge}.{name}": np.asarray(array, float)
        for challenge, model in models.items()
        for name, array in model.arrays().items()
    }
    sources = {challenge: dict(model.sources) for challenge, model in models.items()}
    weights.write(path, arrays, {**card, "judge": "traits", "sources": sources})


def load(path: Path) -> dict[str, Model]:
    card, arrays = weights.read_card(path), weights.read_arrays(path)
    try:
        return {
            challenge: Model(
                features=Scaling(*arrays[f"{challenge}.feature_scaling"]),
                latents=Scaling(*arrays[f"{challenge}.latent_scaling"]),
                sources=sources,
                base=float(arrays[f"{challenge}.base"]),
                **{name: arrays[f"{challenge}.{name}"] for name in ("weights", "biases", "cuts", "pulls")},
            )
            for challenge, sources in card["sources"].items()
        }
    except (KeyError, TypeError, AttributeError) as error:
        raise SetupError(f"{path} does not hold the weights of a trait judge.") from error
