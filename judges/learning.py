"""What training and scoring share: a labelled exhibit, and a judge that can learn from more of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, runtime_checkable

from judges.exhibits import Exhibit
from judges.protocol import Judge, RatingSource


@dataclass(frozen=True)
class Example:
    exhibit: Exhibit
    human: bool
    # A person, or an agent with all its versions. No speaker is on both sides of a split.
    speaker: str
    # A corpus, a pack or an agent. Sources of one kind weigh the same in training.
    source: str
    # From 1 to 5, by who gave them and then by trait. Several people's ratings of one trait are all kept.
    ratings: Mapping[RatingSource, Mapping[str, Sequence[int]]] = field(default_factory=dict)


@runtime_checkable
class Learner(Judge, Protocol):
    def with_weights(self, weights: Path) -> "Learner":
        """The same judge on other weights, which it reads when it first needs them."""
        ...

    def learn(self, examples: Sequence[Example], out: Path) -> None:
        """Writes new weights. They start from this judge's own, so the public data need not be to hand."""
        ...
