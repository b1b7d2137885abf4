"""Stretches of chat as short as live rounds, to learn from."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from judges.learning import Example
from judges.protocol import Abstention
from judges.text.calibration import Flags, Floats
from judges.text.reading import Reading, count_words, read
from judges.training.sources import SHORT_MESSAGE_WORDS, Chat, Source
from turinggame.core.errors import SetupError
from turinggame.core.transcript import Transcript

_SHORTEST, _LONGEST = 2, 8
_MOST_A_CHAT = 6
_TERSE_WORDS = 7
_OPENING_SHARE, _CUT_SHARE = 0.4, 0.3


@dataclass(frozen=True)
class Windows:
    readings: Sequence[Reading]
    human: Flags
    corpus: NDArray[np.str_]
    source: NDArray[np.str_]
    words: Floats

    @classmethod
    def of(cls, labelled: Iterable[tuple[Sequence[str], bool, str, str]]) -> "Windows":
        """From B's messages, the label, the corpus and the source. What a judge abstains on is dropped."""
        readings, human, corpora, sources = [], [], [], []
        for messages, is_human, corpus, source in labelled:
            if not isinstance(reading := read(messages), Abstention):
                readings.append(reading)
                human.append(is_human)
                corpora.append(corpus)
                sources.append(source)
        words = np.array([count_words(reading) for reading in readings], float)
        return cls(readings, np.array(human, bool), np.array(corpora, str), np.array(sources, str), words)

    def without(self, corpora: Iterable[str]) -> Flags:
        return ~np.isin(self.corpus, list(corpora))

    def has_both_kinds(self, rows: Flags) -> bool:
        return bool(self.human[rows].any() and not self.human[rows].all())

    def require_both_kinds(self, rows: Flags | None = None) -> None:
        if not self.has_both_kinds(self.without(()) if rows is None else rows):
            raise SetupError("There are too few chats to train on: it takes people and machines, in English.")

    def weights(self, rows: Flags) -> Floats:
        """For those rows. People and machines each weigh half, shared equally among their corpora."""
        self.require_both_kinds(rows)
        groups = list(zip(self.human[rows].tolist(), self.corpus[rows].tolist(), strict=True))
        sizes = Counter(groups)
        peers = Counter(human for human, _ in sizes)
        return np.array([1 / (2 * peers[group[0]] * sizes[group]) for group in groups])


def from_sources(sources: Sequence[Source], most_a_corpus: int, more_people: bool = False) -> Windows:
    """Of the training parts alone. The sources of one corpus and kind share its windows equally.

    `more_people` adds a window for each chat of a person, and some of their short messages alone.
    """
    peers = Counter((source.corpus, source.human) for source in sources)
    draws = [(source, -(-most_a_corpus // peers[source.corpus, source.human])) for source in sources]
    if more_people:
        draws = [(source, most + source.human * len(_training_chats(source))) for source, most in draws]
        terse = [_terse(source) for source in sources if source.human]
        draws += [(source, len(_training_chats(source)) // 2) for source in terse]
    return Windows.of(
        (messages, source.human, source.corpus, source.name)
        for source, most in draws
        for messages in _draw(source, most)
    )


def from_examples(examples: Sequence[Example]) -> Windows:
    return Windows.of(
        (example.exhibit.said_by("B"), example.human, example.source, example.source)
        for example in examples
        if isinstance(example.exhibit, Transcript)
    )


def cut_short(messages: Sequence[str]) -> list[str]:
    return [" ".join(message.split()[:SHORT_MESSAGE_WORDS]) for message in messages]


def _training_chats(source: Source) -> list[tuple[str, ...]]:
    return [chat.messages for chat in source.chats if chat.part != "test" and chat.messages]


def _terse(source: Source) -> Source:
    """Most machines in the data are brief and most people are not, which a judge must not learn."""
    chats = (
        Chat(
            chat.speaker,
            chat.part,
            tuple(text for text in chat.messages if len(text.split()) <= _TERSE_WORDS),
        )
        for chat in source.chats
    )
    return replace(source, chats=tuple(chat for chat in chats if len(chat.messages) >= _SHORTEST))


def _draw(source: Source, most: int) -> Iterable[Sequence[str]]:
    chance = random.Random(source.name)
    chats = _training_chats(source)
    chance.shuffle(chats)
    for number in range(min(most, _MOST_A_CHAT * len(chats))):
        messages = chats[number % len(chats)]
        length = min(len(messages), chance.randint(_SHORTEST, _LONGEST))
        start = 0 if chance.random() < _OPENING_SHARE else chance.randint(0, len(messages) - length)
        window = messages[start : start + length]
        yield cut_short(window) if chance.random() < _CUT_SHARE else window
