"""Habits of a whole chat, measured on bare words. Each is drawn towards the usual when the chat is short."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from judges.text.english import UNKNOWN, is_slip, rank
from judges.text.reading import Reading, count_words

# A line's place in the reading, and the places of some words in that line.
Spot = tuple[int, range]

_QUESTION = re.compile(
    "(whats?|hows?|why|where|who|when|which|do|does|did|are|is|have|can|would|could)"
    " (you|your|u|ur|about|do|are|is|kind|did)"
)


@dataclass(frozen=True)
class Cue:
    # What a high value and a low one are called in a reason.
    high: str
    low: str
    measure: Callable[[Reading], float]
    # Where a high value shows.
    find: Callable[[Reading], Sequence[Spot]] = lambda reading: ()


def _of_words(high: str, low: str, wanted: Callable[[str], bool], usual: float) -> Cue:
    def find(reading: Reading) -> list[Spot]:
        return [
            (number, range(at, at + 1))
            for number, line in enumerate(reading)
            for at, word in enumerate(line.bare)
            if wanted(word)
        ]

    return Cue(high, low, lambda it: math.sqrt((len(find(it)) + 10 * usual) / (count_words(it) + 10)), find)


def _among(words: str) -> Callable[[str], bool]:
    return frozenset(words.split()).__contains__


def _of_repeats(high: str, low: str, length: int, rarer_than: int = -1) -> Cue:
    def find(reading: Reading) -> list[Spot]:
        first_in: dict[tuple[str, ...], int] = {}
        return [
            (number, range(at, at + length))
            for number, line in enumerate(reading)
            for at in range(len(line.bare) - length + 1)
            if rank(line.bare[at]) > rarer_than
            and first_in.setdefault(line.bare[at : at + length], number) < number
        ]

    return Cue(high, low, lambda it: math.sqrt(len(find(it)) / (count_words(it) + 10)), find)


def _log_lengths(reading: Reading) -> list[float]:
    return [math.log(len(line.words)) for line in reading]


def _length(reading: Reading) -> float:
    return sum(_log_lengths(reading)) / len(reading)


def _spread(reading: Reading) -> float:
    mean = _length(reading)
    return math.sqrt((sum((length - mean) ** 2 for length in _log_lengths(reading)) + 0.3) / len(reading))


def _questions(reading: Reading) -> list[Spot]:
    """Known by their words, since a question mark is a matter of tidiness."""
    found = {
        number: range(at, at + 2)
        for number, line in enumerate(reading)
        for at, (first, second) in enumerate(pairwise(line.bare))
        if _QUESTION.fullmatch(f"{first} {second}")
    }
    return list(found.items())


def _same_openers(reading: Reading) -> list[Spot]:
    counts = Counter(line.bare[0] for line in reading)
    return [(number, range(1)) for number, line in enumerate(reading) if counts[line.bare[0]] > 1]


CUES = (
    Cue("long messages", "short messages", _length),
    Cue("messages of very different lengths", "messages of much the same length", _spread),
    Cue(
        "many questions", "few questions", lambda it: (len(_questions(it)) + 0.25) / (len(it) + 1), _questions
    ),
    Cue(
        "messages that start alike",
        "messages that start in different ways",
        lambda it: 1 - len({line.bare[0] for line in it}) / len(it),
        _same_openers,
    ),
    _of_repeats("words that keep coming back", "few words said twice", 1, rarer_than=300),
    _of_repeats("repeated phrases", "few repeated phrases", 3),
    _of_words("slips in spelling", "clean spelling", is_slip, 0.005),
    _of_words(
        "slang, names or odd spellings", "only dictionary words", lambda it: rank(it) == UNKNOWN, 0.015
    ),
    _of_words("long words", "short words", lambda word: len(word) >= 8, 0.07),
    _of_words(
        "talk of the other player", "little talk of the other player", _among("you your youre u"), 0.04
    ),
)
