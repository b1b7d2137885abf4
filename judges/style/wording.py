"""A chat's runs of words, builds of sentence and lengths of message, as numbered slots."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from judges.text.calibration import Floats
from judges.text.english import CHAT_RANK, CONTRACTION_RANK, SMALL_WORD_RANK, UNKNOWN, rank
from judges.text.reading import Reading

SLOTS = 2**16
_RAREST_KEPT = 8000
_ENDINGS = ("ing", "ed", "ly", "s")
# In the data only machines are asked what they are, or their age. In the game, people are too.
_OF_THE_GAME = frozenset(
    {"bot", "bots", "robot", "ai", "machine", "computer", "program", "human", "person", "real", "0", "old"}
)


class Uses(NamedTuple):
    """For each use of a slot: its share of the chat, and the places of its first and last word."""

    slots: NDArray[np.integer]
    shares: Floats
    firsts: NDArray[np.integer]
    lasts: NDArray[np.integer]

    def by_word(self, values: Floats) -> Floats:
        words = self.lasts.max() + 1
        return (np.bincount(self.firsts, values, words) + np.bincount(self.lasts, values, words)) / 2


def uses_in(reading: Reading) -> Uses:
    """A slot has the same share of a chat however often it is used."""
    found, before = [], 0
    for line in reading:
        found += [(_slot(text), before + first, before + last) for text, first, last in _patterns(line.bare)]
        before += len(line.bare)
    slots, firsts, lasts = np.array(found).T
    _, which, counts = np.unique(slots, return_inverse=True, return_counts=True)
    return Uses(slots, 1 / math.sqrt(len(counts)) / counts[which], firsts, lasts)


def table_of(readings: Sequence[Reading]) -> Any:
    """A sparse row of shares for each chat."""
    from scipy import sparse

    slots, shares, _, _ = zip(*map(uses_in, readings), strict=True)
    rows = np.repeat(np.arange(len(readings)), [len(each) for each in slots])
    places = rows.astype(np.int32), np.concatenate(slots, dtype=np.int32)
    return sparse.csr_array((np.concatenate(shares, dtype=np.float32), places), (len(readings), SLOTS))


def _patterns(words: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Of one message, each with the places of its first and last word."""
    tokens, frames = ["<", *map(_token, words), ">"], ["~<", *map(_frame, words), "~>"]
    last, length = len(words) - 1, int(2 * math.log2(len(words)))
    yield f"length:{length}", 0, last
    yield f"length:{length // 2} {tokens[1]}", 0, 0
    for at in range(len(words)):
        yield tokens[at + 1], at, at
        for run in (tokens, frames):
            yield " ".join(run[at : at + 2]), max(at - 1, 0), at
            yield " ".join(run[at : at + 3]), max(at - 1, 0), min(at + 1, last)
    for run in (tokens, frames):
        yield " ".join(run[-2:]), last, last


@lru_cache(maxsize=50_000)
def _token(word: str) -> str:
    """A rare word mostly tells the topic, so only its ending is kept."""
    if word in _OF_THE_GAME:
        return "-"
    if rank(word) < _RAREST_KEPT:
        return word
    return "?" if rank(word) == UNKNOWN else "-" + next(filter(word.endswith, _ENDINGS), "")


@lru_cache(maxsize=50_000)
def _frame(word: str) -> str:
    """What is left of a word when only the build of the sentence is kept."""
    if rank(word) < SMALL_WORD_RANK or rank(word) == CONTRACTION_RANK:
        return f"~{_token(word)}"
    return {UNKNOWN: "~?", CHAT_RANK: "~!"}.get(rank(word), "~#")


def _slot(text: str) -> int:
    return crc32(text.encode()) % SLOTS
