"""Puts a transcript into a prompt, so that no message can pass for anything but a message."""

import re
from itertools import groupby
from typing import Literal, TypedDict

from turinggame.core.transcript import Message, Transcript

# Servers turn such text as <|im_start|>, </s> or [INST] into control tokens. A space breaks each of them.
_TOKEN_OPENING = re.compile(r"(<(?=[^\s\d=-])|\[(?=[^\s\d]))")
JOINED, SILENT = "(The stranger has joined, and waits for you.)", "(The stranger has not replied yet.)"


class ChatMessage(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


def as_data(text: str) -> str:
    """One line, with nothing in it that a tokenizer would read as a control token."""
    return _TOKEN_OPENING.sub(r"\1 ", " ".join(text.split()))


def recent(transcript: Transcript, budget: int) -> list[Message]:
    """The latest messages that fit in so many bytes, which is also the most tokens that they can take."""
    kept: list[Message] = []
    for message in reversed(transcript.messages):
        text = as_data(message.text)
        encoded = text.encode(errors="replace")
        # The speaker's label costs a few more.
        if len(encoded) + 8 > budget and kept:
            break
        kept.append(Message(message.speaker, encoded[:budget].decode(errors="ignore")))
        budget -= len(encoded) + 8
    return kept[::-1]


def chat_messages(instructions: str, messages: list[Message]) -> list[ChatMessage]:
    """Starts and ends with the user, and alternates, as the strictest servers require."""
    turns: list[ChatMessage] = [
        {"role": "user" if speaker == "A" else "assistant", "content": "\n".join(m.text for m in run)}
        for speaker, run in groupby(messages, key=lambda message: message.speaker)
    ]
    if not turns or turns[0]["role"] == "assistant":
        turns.insert(0, {"role": "user", "content": JOINED})
    if turns[-1]["role"] == "assistant":
        turns.append({"role": "user", "content": SILENT})
    return [{"role": "system", "content": instructions}, *turns]
