"""The words and pairs of words in a chat, as numbered slots. The weights hold no one's words."""

from functools import lru_cache
from itertools import pairwise
from zlib import crc32

from judges.text.english import UNKNOWN, rank
from judges.text.reading import Reading

SLOTS = 2**16
_RAREST_KEPT = 8000
_ENDINGS = ("ing", "ed", "ly", "s")
# In the data only machines are asked what they are, or their age. In the game, people are too.
_OF_THE_GAME = frozenset(
    {"bot", "bots", "robot", "ai", "machine", "computer", "program", "human", "person", "real", "0", "old"}
)


def slots_of(reading: Reading) -> list[tuple[int, int, int]]:
    """Each word's and each pair's slot, with the places in the whole chat of its first and last word."""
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
    return found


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
