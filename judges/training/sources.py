"""The shape that all training data takes: what one speaker said, from a credited source."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from judges.ngram.words import words_of
from judges.splits import stable_fraction
from turinggame.core.errors import Invalid
from turinggame.core.screening import screen

# `fit` and `validation` together are the training split.
Part = Literal["fit", "validation", "test"]
PARTS: tuple[Part, ...] = ("fit", "validation", "test")

# People type briefly against a clock, so the longer messages of untimed chats are cut to this.
SHORT_MESSAGE_WORDS = 12

_SLUGS = {"Chit-Chat": "chitchat", "DUO": "duo-wow"}
_CONTACT_DETAILS = re.compile(
    r"\w@\w|(?<!\w)@\w{3}|\d{3}\W{0,2}\d{3}\W?\d{4}|\b\d{3}-\d{4}\b"
    r"|\b(?:my|add me on|find me on) (?:snap(?:chat)?|insta(?:gram)?|facebook|e-?mail|number|address)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Chat:
    """One side of a conversation."""

    speaker: str
    part: Part
    messages: tuple[str, ...]

    @cached_property
    def words(self) -> list[list[str]]:
        return [[word.bare for word in words_of([message]) if word.bare] for message in self.messages]


@dataclass(frozen=True)
class Source:
    name: str
    # Sources of one corpus are left out together, when the judge is scored on what it never saw.
    corpus: str
    human: bool
    credit: str
    licence: str
    split: str
    # Its weight in training, against the other sources of its class.
    share: float
    chats: tuple[Chat, ...]

    @property
    def corpus_slug(self) -> str:
        """As its data folder and its pack are named."""
        return _SLUGS.get(self.corpus) or "-".join(re.findall("[a-z0-9]+", self.corpus.lower()))

    def of(self, part: Part) -> list[Chat]:
        return [chat for chat in self.chats if chat.part == part]


def training_part(speaker: str) -> Part:
    return "validation" if stable_fraction("validation", speaker) < 0.25 else "fit"


def playable(messages: Iterable[str]) -> tuple[str, ...]:
    """The messages as a live round would show them, less any that it would refuse or that give contacts."""
    kept = []
    for message in messages:
        try:
            shown = screen(message)
        except Invalid:
            continue
        if not has_contact_details(shown):
            kept.append(shown)
    return tuple(kept)


def has_contact_details(text: str) -> bool:
    return _CONTACT_DETAILS.search(text) is not None
