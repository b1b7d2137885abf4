"""The entries of a round's log.

`words` is the only field that holds what someone wrote or said, and is None once erased. `command` is the id
of the client's command that caused the event, as JSON. `clip` is the id of a sound that is kept apart.
"""

from dataclasses import dataclass
from typing import Literal

Ending = Literal[
    "verdict", "left", "no_verdict", "judged", "judge_left", "played", "agent_failed", "time_up",
    "answered", "finished", "silence",
]  # fmt: skip
Failure = Literal["agent", "late", "screened", "platform"]


@dataclass(frozen=True, slots=True)
class Started:
    at: float
    ends_at: float
    verdicts_until: float
    opener: int


@dataclass(frozen=True, slots=True)
class Said:
    at: float
    seat: int
    words: str | None
    to: int | None = None
    command: str | None = None


@dataclass(frozen=True, slots=True)
class Spoke:
    at: float
    seat: int
    clip: str
    seconds: float
    to: int | None = None
    command: str | None = None


@dataclass(frozen=True, slots=True)
class Captioned:
    """`words` is empty where none could be given."""

    at: float
    seat: int
    clip: str
    words: str | None


@dataclass(frozen=True, slots=True)
class Asked:
    """Follows the message that puts a question. A follow-up or a nudge keeps its question's number."""

    at: float
    seat: int
    number: int
    answer_by: float


@dataclass(frozen=True, slots=True)
class AgentFailed:
    at: float
    seat: int
    cause: Failure
    words: str | None


@dataclass(frozen=True, slots=True)
class VerdictOpened:
    at: float
    seat: int
    closes_at: float


@dataclass(frozen=True, slots=True)
class Judged:
    """To pick one of several witnesses is to call that one human."""

    at: float
    seat: int
    witness: int
    human: bool
    confidence: int
    words: str | None = None
    command: str | None = None


@dataclass(frozen=True, slots=True)
class Revealed:
    at: float
    seat: int
    rated: bool
    correct: bool | None = None


@dataclass(frozen=True, slots=True)
class Closed:
    at: float
    seat: int
    reason: Ending
    command: str | None = None


@dataclass(frozen=True, slots=True)
class Finished:
    at: float


Event = (
    Started | Said | Spoke | Captioned | Asked | AgentFailed | VerdictOpened | Judged | Revealed | Closed
    | Finished
)  # fmt: skip
