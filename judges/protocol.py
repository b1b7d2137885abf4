"""The protocol behind which every AI judge works. A judge never sees a label."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from turinggame.core import config
from turinggame.core.answers import CONVERSATION

# Rises when a judge written for the previous number would no longer work.
PROTOCOL_VERSION = 1

NO_EVIDENCE = "An AI judge's verdict is part of a game. It is no evidence about a real person."

RatingSource = Literal["players", "imported", "model", "proxy"]


@dataclass(frozen=True, slots=True)
class TraitScore:
    """From 1 to 5, where 5 is most human. A trait that was not measured has no score and no source."""

    trait: str
    score: float | None = None
    # Whose ratings the score was learnt from, or is.
    source: RatingSource | None = None
    # To the log odds of a person.
    contribution: float = 0.0


@dataclass(frozen=True, slots=True)
class Highlight:
    """Words or a moment that weighed. It holds no words of the witness's, so erasing theirs is enough."""

    # Counts B's messages or turns alone, from 0.
    turn: int
    # Characters of a message, or seconds of a turn.
    start: float
    end: float
    # Positive towards a person.
    weight: float
    trait: str | None = None
    # What was found there, such as "an even run of pauses".
    note: str = ""


@dataclass(frozen=True, slots=True)
class Opinion:
    """The chance that speaker B is a person, and a sentence that says why."""

    p_human: float
    reason: str
    traits: tuple[TraitScore, ...] = ()
    highlights: tuple[Highlight, ...] = ()
    # Where the traits make the verdict: its log odds are this plus their contributions.
    base: float | None = None


@dataclass(frozen=True, slots=True)
class Abstention:
    reason: str


class NotNow(Exception):
    """The judge could answer later: its server is down, say, or its model is still on its way."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.reason, self.seconds = reason, seconds


class Judge(Protocol):
    """A judge may also have `takes`, the challenges that it judges. Without it, it reads conversations.

    One that downloads a model has `has_models(challenge)`, which says whether they are on disk.
    """

    @property
    def protocol(self) -> int: ...

    @property
    def slug(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Changes whenever the same exhibit could get another answer."""
        ...

    def judge(self, exhibit: Any, /) -> Opinion | Abstention:
        """Given an `Exhibit` of a challenge that it takes. May raise NotNow."""
        ...


def taken_by(judge: Judge) -> frozenset[str]:
    return frozenset(getattr(judge, "takes", (CONVERSATION.name,)))


def is_stranded(judge: Judge, challenge: str) -> bool:
    """It lacks a model that it may not download, so there is no use in waiting for its verdict."""
    return config.offline() and hasattr(judge, "has_models") and not judge.has_models(challenge)
