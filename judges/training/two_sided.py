"""A chat that keeps what the other speaker said too."""

from collections.abc import Iterable
from dataclasses import dataclass

from judges.training.sources import Chat, Part, playable
from turinggame.core.transcript import Message, Transcript


@dataclass(frozen=True)
class TwoSidedChat(Chat):
    # `messages` are B's.
    transcript: Transcript


def two_sided(speaker: str, part: Part, said: Iterable[Message]) -> TwoSidedChat:
    shown = Transcript(tuple(Message(each.speaker, text) for each in said for text in playable([each.text])))
    return TwoSidedChat(speaker, part, tuple(shown.said_by("B")), shown)


def as_witness(witness: str, lines: Iterable[tuple[str, str]]) -> list[Message]:
    """Lines of a speaker and a text, with that one speaker as B."""
    return [Message("B" if speaker == witness else "A", text) for speaker, text in lines]
