"""The words and pairs of words in a chat, as numbered slots. The weights hold no one's words."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from judges.text.calibration import Floats
from judges.text.english import UNKNOWN, rank
from judges.text.reading import Reading

SLOTS = 2**16
_RAREST_KEPT = 8000
_ENDINGS = ("ing", "ed", "ly", "s")
# In the data only machines are asked what they are, or their age. In the game, people are too.
_OF_THE_GAME = frozenset(
    {"bot", "bots", "robot", "ai", "machine", "computer", "program", "human", "person", "real", "0", "old"}
)
# As if so many slots had been read that say nothing, so that a short chat is not an extreme one.
_SLOTS_ASSUMED = 20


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
        tokens = ["<", *map(_token, line.bare), ">"]
        last = before + len(line.bare) - 1
        found += [(_slot(token), at, at) for at, token in enumerate(tokens[1:-1], before)]
        found += [
            (_slot(f"{first} {second}"), max(at - 1, before), min(at, last))
            for at, (first, second) in enumerate(pairwise(tokens), before)
        ]
        before = last + 1
    slots, firsts, lasts = np.array(found).T
    _, which, counts = np.unique(slots, return_inverse=True, return_counts=True)
    return Uses(slots, 1 / (len(counts) + _SLOTS_ASSUMED) / counts[which], firsts, lasts)


def table_of(readings: Sequence[Reading]) -> Any:
    """A sparse row of shares for each chat."""
    from scipy import sparse

    slots, shares, _, _ = zip(*map(uses_in, readings), strict=True)
    rows = np.repeat(np.arange(len(readings)), [len(each) for each in slots])
    return sparse.csr_array((np.concatenate(shares), (rows, np.concatenate(slots))), (len(readings), SLOTS))


@lru_cache(maxsize=50_000)
def _token(word: str) -> str:
    """A rare word mostly tells the topic, so only its ending is kept."""
    if word in _OF_THE_GAME:
        return "-"
    if rank(word) < _RAREST_KEPT:
        return word
    return "?" if rank(word) == UNKNOWN else "-" + next(filter(word.endswith, _ENDINGS), "")


def _slot(text: str) -> int:
    return crc32(text.encode()) % SLOTS
