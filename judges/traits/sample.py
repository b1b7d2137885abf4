"""Labelled rows of features with their ratings: all that fitting needs, wherever they came from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from judges.protocol import RatingSource
from judges.scorecard.trials import Outcome
from judges.splits import stable_fraction
from judges.traits.catalogue import HIGHEST, LOWEST
from judges.traits.model import KEYS
from judges.traits.ordinal import Floats, Mask, sigmoid
from turinggame.core.errors import Invalid

Ratings = Mapping[RatingSource, Mapping[str, Sequence[int]]]


@dataclass(frozen=True)
class Sample:
    # NaN where a feature could not be taken.
    features: Floats
    names: tuple[str, ...]
    # Which features each trait may be learnt from, and which traits each row shows.
    sees: Mask
    is_ratable: Mask
    human: Mask
    speakers: NDArray[np.str_]
    sources: NDArray[np.str_]
    # Counts, as the ordinal layer takes them.
    ratings: Mapping[RatingSource, Floats]
    # The others are only ever scored.
    may_be_fitted: Mask

    def __len__(self) -> int:
        return len(self.features)

    def only(self, rows: Mask) -> "Sample":
        by_row = ("features", "is_ratable", "human", "speakers", "sources", "may_be_fitted")
        ratings = {source: counts[rows] for source, counts in self.ratings.items()}
        return replace(self, ratings=ratings, **{name: getattr(self, name)[rows] for name in by_row})

    def apart_from(self, rows: Mask) -> Mask:
        """The rows to fit on, so that these can be scored."""
        return self.may_be_fitted & ~np.isin(self.speakers, self.speakers[rows])

    @property
    def is_judged(self) -> Mask:
        return self.is_ratable.sum(axis=1) > 0

    @property
    def has_both_kinds(self) -> bool:
        return bool(self.human.any() and not self.human.all())

    def shares(self) -> Floats:
        """They sum to one. The two kinds weigh the same, and so do the sources of a kind."""
        groups = list(zip(self.human.tolist(), self.sources.tolist(), strict=True))
        sizes = Counter(groups)
        sources = Counter(human for human, _ in sizes)
        return np.array([1 / (len(sources) * sources[group[0]] * sizes[group]) for group in groups])

    def outcomes(self, log_odds: Floats) -> list[Outcome]:
        """NaN is an abstention."""
        chances = [None if np.isnan(each) else float(sigmoid(each)) for each in log_odds]
        return [*map(Outcome, self.sources.tolist(), self.speakers.tolist(), self.human.tolist(), chances)]


def folds(groups: NDArray[np.str_], count: int) -> Iterator[Mask]:
    """The rows to leave out each time. A group is never split."""
    names = sorted(set(groups.tolist()), key=lambda name: stable_fraction("trait folds", name))
    for fold in range(min(count, len(names))):
        yield np.isin(groups, names[fold::count])


def counted(rated: Iterable[Ratings]) -> dict[RatingSource, Floats]:
    rows = list(rated)
    counts: dict[RatingSource, Floats] = {}
    for row, ratings in enumerate(rows):
        for source, by_trait in ratings.items():
            if source not in counts:
                counts[source] = np.zeros((len(rows), len(KEYS), HIGHEST))
            for trait, values in by_trait.items():
                for value in values:
                    if trait not in KEYS or value not in range(LOWEST, HIGHEST + 1):
                        raise Invalid(f"{value!r} for {trait!r} is not a rating of a trait from 1 to 5.")
                    counts[source][row, KEYS.index(trait), int(value) - LOWEST] += 1
    return counts
