"""What the people in the training data score, for an owner's report on a site that has too few of its own."""

from typing import Any

import numpy as np

from judges.traits.model import KEYS, Model
from judges.traits.sample import Sample

_FEWEST = 5


def figures(model: Model, sample: Sample) -> dict[str, dict[str, Any]]:
    """By trait. Each speaker counts once."""
    people = sample.only(sample.human & sample.may_be_fitted)
    reading, found = model.read(people.features, people.is_ratable), {}
    for key, scores, contributions in zip(KEYS, reading.scores.T, reading.contributions.T, strict=True):
        is_known = np.isfinite(scores)
        _, speaker, rows = np.unique(people.speakers[is_known], return_inverse=True, return_counts=True)
        if len(rows) >= _FEWEST:
            means, shares = (np.bincount(speaker, each[is_known]) / rows for each in (scores, contributions))
            found[key] = {
                "mean": round(float(means.mean()), 3),
                "spread": round(float(means.std(ddof=1)), 3),
                "count": len(rows),
                "contribution": round(float(shares.mean()), 4),
            }
    return found
