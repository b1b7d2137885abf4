"""The protocol behind which every AI judge works. A judge never sees a label."""

from dataclasses import dataclass
from typing import Protocol

from turinggame.core.transcript import Transcript

# Rises when a judge written for the previous number would no longer work.
PROTOCOL_VERSION = 1


@dataclass(frozen=True, slots=True)
class Opinion:
    """The chance that speaker B is a person, and a sentence that says why."""

    p_human: float
    reason: str


@dataclass(frozen=True, slots=True)
class Abstention:
    reason: str


class Judge(Protocol):
    @property
    def protocol(self) -> int: ...

    @property
    def slug(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Changes whenever the same transcript could get another answer."""
        ...

    def judge(self, transcript: Transcript) -> Opinion | Abstention: ...
