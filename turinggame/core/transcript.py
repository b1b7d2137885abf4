"""A conversation with no labels in it: what agents answer and what AI judges read."""

from dataclasses import dataclass
from typing import Literal

Speaker = Literal["A", "B"]

MAX_MESSAGE_CHARS = 300


@dataclass(frozen=True, slots=True)
class Message:
    speaker: Speaker
    text: str


@dataclass(frozen=True, slots=True)
class Transcript:
    """B is the witness, and A is whoever talks to them. Either may speak several times in a row."""

    messages: tuple[Message, ...] = ()

    def said_by(self, speaker: Speaker) -> list[str]:
        return [message.text for message in self.messages if message.speaker == speaker]
