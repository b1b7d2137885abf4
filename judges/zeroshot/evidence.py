"""Puts an exhibit into a message. Words go as one line of JSON, which nothing inside it can end."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from agents.adapters.parts import picture_part
from agents.answering.prompts import picture_of
from agents.witness import WitnessError
from judges.benchmark.zero_shot_prompts import described, quoted
from judges.exhibits import Answered, Exhibit, Speech
from judges.protocol import Abstention
from judges.zeroshot.rubric import CLOSING
from turinggame.core.audio.sound import BYTES_A_SECOND, as_wav
from turinggame.core.transcript import Message

# The second is for a model whose context is too small for the first.
MOST_CHARS, FEWER_CHARS = 12_000, 2_000
MOST_SECONDS = 60

_CHARS_OF_A_LABEL = 30
_GAP = bytes(BYTES_A_SECOND // 2)
_NOTHING_SAID = Abstention("They said nothing, so there is nothing to judge.")


@dataclass(frozen=True, slots=True)
class Evidence:
    text: str
    # A picture or a sound, as the part of a message.
    attachment: Any = None
    # A sentence that says what was left out.
    omission: str = ""

    def content(self, opening: str = "") -> str | list[Any]:
        """With nothing attached it is a string, which is all that many servers take."""
        text = f"{opening}\n\n{self.text}\n{CLOSING}".lstrip()
        return [self.attachment, {"type": "text", "text": text}] if self.attachment else text


def evidence_of(exhibit: Exhibit, most_chars: int = MOST_CHARS) -> Evidence | Abstention:
    if isinstance(exhibit, Answered):
        return _answer(exhibit)
    if isinstance(exhibit, Speech):
        return _speech(exhibit, most_chars)
    if not any(text.strip() for text in exhibit.said_by("B")):
        return _NOTHING_SAID
    shown = _opening(exhibit.messages, most_chars)
    if not any(message.speaker == "B" and message.text.strip() for message in shown):
        return Abstention("They said nothing in the part of the chat that the model can read.")
    omission = "" if shown == list(exhibit.messages) else "Only the start of the chat was read."
    return Evidence(f"Chat: {_listed(shown)}", omission=omission)


def _speech(speech: Speech, most_chars: int) -> Evidence | Abstention:
    # As one sound, since some servers take no more.
    sound = _GAP.join(turn.sound for turn in speech.spoken_by("B") if turn.sound)
    if not sound.strip(b"\0"):
        return _NOTHING_SAID
    heard = sound[: MOST_SECONDS * BYTES_A_SECOND]
    part = {"data": base64.b64encode(as_wav(heard)).decode(), "format": "wav"}
    text = "The recording holds B's turns alone, one after another."
    if said := [message for message in speech.transcript.messages if message.text]:
        text += f"\nTranscript: {_listed(_opening(said, most_chars))}"
    omission = "" if len(heard) == len(sound) else f"Only the first {MOST_SECONDS} s were heard."
    return Evidence(text, {"type": "input_audio", "input_audio": part}, omission)


def _answer(answered: Answered) -> Evidence | Abstention:
    try:
        picture = picture_of(answered.stimulus) if answered.task.has_picture else None
    except WitnessError as error:
        return Abstention(f"This judge must see the picture. {error}")
    text, jpeg = described(answered.task, answered.stimulus.key, answered.answer, picture)
    return Evidence(text, picture_part(jpeg) if jpeg else None)


def _opening(messages: Sequence[Message], room: int) -> list[Message]:
    kept = []
    for message in messages:
        if (room := room - _CHARS_OF_A_LABEL) <= 0:
            break
        kept.append(Message(message.speaker, message.text[:room]))
        room -= len(message.text)
    return kept


def _listed(messages: Sequence[Message]) -> str:
    return quoted([{"speaker": message.speaker, "text": message.text} for message in messages])
