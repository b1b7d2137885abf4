"""What a seat may ask for. Other seats go by the names that this one knows them by, and text is screened."""

from dataclasses import dataclass

from games.rules.events import Failure


@dataclass(frozen=True, slots=True)
class Say:
    seat: int
    text: str
    to: str | None = None
    id: str | None = None


@dataclass(frozen=True, slots=True)
class Speak:
    """A whole voice turn, whose clip is stored already."""

    seat: int
    clip: str
    seconds: float
    began_at: float
    to: str | None = None
    id: str | None = None


@dataclass(frozen=True, slots=True)
class Caption:
    """From the transcriber, for a turn of that seat's."""

    seat: int
    clip: str
    text: str


@dataclass(frozen=True, slots=True)
class GiveVerdict:
    seat: int
    confidence: int
    human: bool | None = None
    pick: str | None = None
    reason: str | None = None
    id: str | None = None


@dataclass(frozen=True, slots=True)
class Leave:
    seat: int
    id: str | None = None


@dataclass(frozen=True, slots=True)
class Ask:
    """From the questioner. A line that is spoken has a clip, which is stored already."""

    seat: int
    text: str
    number: int
    answer_by: float
    clip: str | None = None
    seconds: float = 0.0
    # It is dropped if the answer came first.
    is_nudge: bool = False


@dataclass(frozen=True, slots=True)
class Finish:
    """Ends the questioning, and calls for the AI judges' verdicts. Either side may."""

    seat: int
    id: str | None = None


@dataclass(frozen=True, slots=True)
class ReportFailure:
    """From an agent's seat: why it gave no reply."""

    seat: int
    cause: Failure
    sentence: str


@dataclass(frozen=True, slots=True)
class Tick:
    """From the clock."""


Command = Say | Speak | Caption | GiveVerdict | Leave | Ask | Finish | ReportFailure | Tick
