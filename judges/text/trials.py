"""Puts held-out chats to a judge, as long as live rounds are and retyped in several ways."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from judges.scorecard.trials import Outcome
from judges.splits import stable_fraction
from judges.training.sources import Source

# The chance of a person, given B's messages. None for an abstention.
Ask = Callable[[Sequence[str]], float | None]
Retype = Callable[[Sequence[str]], Sequence[str]]

_MOST_CHATS_A_CORPUS = 120
_FEWEST_MESSAGES, _MOST_MESSAGES = 4, 8


@dataclass(frozen=True)
class Opening:
    corpus: str
    speaker: str
    human: bool
    messages: tuple[str, ...]


def openings(sources: Sequence[Source], test_only: bool) -> list[Opening]:
    """Test chats come first. The others may make up the number only for a judge that lacks their corpus."""
    peers = Counter((source.corpus, source.human) for source in sources)
    found = []
    for source in sources:
        chats = [chat for chat in source.chats if chat.messages and (chat.part == "test" or not test_only)]
        random.Random(source.name).shuffle(chats)
        chats.sort(key=lambda chat: chat.part != "test")
        for chat in chats[: -(-_MOST_CHATS_A_CORPUS // peers[source.corpus, source.human])]:
            draw = stable_fraction("length", " ".join(chat.messages))
            length = _FEWEST_MESSAGES + int(draw * (_MOST_MESSAGES - _FEWEST_MESSAGES + 1))
            speaker = f"{source.corpus}/{chat.speaker}"
            found.append(Opening(source.corpus, speaker, source.human, chat.messages[:length]))
    return found


def outcomes(
    chats: Iterable[Opening], ask_of: Callable[[str], Ask], retype: Retype = list
) -> tuple[Outcome, ...]:
    """`ask_of` gives the judge that a corpus is put to."""
    return tuple(
        Outcome(chat.corpus, chat.speaker, chat.human, ask_of(chat.corpus)(retype(chat.messages)))
        for chat in chats
    )


def stripped(messages: Sequence[str]) -> list[str]:
    return [" ".join(re.sub(r"[^\w\s]", " ", text.lower().replace("'", "")).split()) for text in messages]


def tidied(messages: Sequence[str]) -> list[str]:
    """With capitals, apostrophes and a closing mark, as a phone's keyboard would have it."""
    tidy = []
    for text in messages:
        text = re.sub(r"\b(do|does|did|is|was|ca|could|would|have)nt\b", r"\1n't", text)
        text = re.sub(r"\bi\b", "I", re.sub(r"\bi(m|ve)\b", r"i'\1", text))
        text = re.sub(r"(?:^|[.!?] )[a-z]", lambda start: start[0].upper(), text)
        tidy.append(text if text.endswith((".", "!", "?")) else f"{text}.")
    return tidy


def shuffled(sources: Sequence[Source]) -> list[Source]:
    """The chats dealt out among the sources at random, so that a label says nothing of its chat."""
    chats = [chat for source in sources for chat in source.chats]
    random.Random(0).shuffle(chats)
    return [replace(source, chats=tuple(chats[at :: len(sources)])) for at, source in enumerate(sources)]
