"""Habits of a whole chat, measured on bare words. Which way each one points is fixed here, and not learnt.

Length is no cue: it tells the corpora apart, but people type briefly against a clock.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from judges.text.english import SMALL_WORD_RANK, rank
from judges.text.reading import Reading, count_words

# A line's place in the reading, and the places of some words in that line.
Spot = tuple[int, range]
Find = Callable[[Reading], Sequence[Spot]]

# A rate starts as if so many ordinary words had been read, so a short chat is not an extreme one.
_WORDS_ASSUMED = 10
_LONG_WORD, _USUAL_RANGE = 8, 2.1

_PRAISE = (
    "great|good|cool|nice|awesome|amazing|interesting|fascinating|wonderful|fantastic|beautiful|lovely|fun"
    "|impressive|incredible|exciting|understandable"
)
_AGREEMENT = (
    "(?:that|it) (?:sounds|must be|can be)|sounds like|i understand|i see|thank you|fair enough|thats fair"
    f"|(?:thats|its|that is|what a) (?:so |really |very |an? |such a ){{0,3}}(?:{_PRAISE})"
    "|im (?:so )?(?:glad|sorry|sure|happy)|youre (?:right|welcome)"
)
_PROSE = (
    "often|especially|various|such as|incredibly|fascinating|unique|truly|particularly|typically|essential"
    r"|significant\w*|overall|whether|quite|rich|experiences?|explor\w+|popular|known for|journey|making it"
    "|challenging|rewarding|indeed|certainly|absolutely|perhaps|can be|can help|while|offers?|vibrant|classic"
)
_PROMPTS = (
    "tell me|(?:what|how) about you|do you (?:like|enjoy|feel|think|have any)|your favou?rite|can you"
    "|(?:why|how) do you|would you like|lets talk|let me know|can i help|you (?:are|say|feel)"
)
_CONTRACTIONS = "im|ive|ill|id|youre|thats|whats|hows|theres|lets|dont|doesnt|didnt|cant"
_IGNORANCE = "i dont (?:know|think|have|understand)|not sure|no idea"
_HEDGES = (
    "kinda|kind of|stuff|pretty|guess|probably|actually|maybe|or something|i (?:mean|think|thought|wonder)"
    "|though|tho|anyways?|really|a lot|super|didnt|wow"
)


@dataclass(frozen=True)
class Cue:
    # Whether more of it points to a person.
    is_human: bool
    # What more and less than the usual are called. Where less has no name, it counts for nothing.
    more: str
    less: str | None
    measure: Callable[[Reading], float]
    find: Find = lambda reading: ()
    # Against the other cues, before training.
    weight: float = 1


def _rate(is_human: bool, more: str, less: str | None, find: Find, usual: float, shown: bool = True) -> Cue:
    def measure(reading: Reading) -> float:
        found = len(find(reading)) + _WORDS_ASSUMED * usual
        return math.sqrt(found / (count_words(reading) + _WORDS_ASSUMED))

    return Cue(is_human, more, less, measure, find) if shown else Cue(is_human, more, less, measure)


def phrases(pattern: str) -> Find:
    matches = re.compile(rf"\b(?:{pattern})\b").finditer
    return lambda reading: [
        (number, range(first, first + match[0].count(" ") + 1))
        for number, line in enumerate(reading)
        for match in matches(line.plain)
        for first in [line.plain.count(" ", 0, match.start())]
    ]


def _words(wanted: Callable[[str], bool]) -> Find:
    return lambda reading: [
        (number, range(at, at + 1))
        for number, line in enumerate(reading)
        for at, word in enumerate(line.bare)
        if wanted(word)
    ]


def _repeated_phrases(reading: Reading) -> list[Spot]:
    first_in: dict[tuple[str, ...], int] = {}
    return [
        (number, range(at, at + 3))
        for number, line in enumerate(reading)
        for at in range(len(line.bare) - 2)
        if first_in.setdefault(line.bare[at : at + 3], number) < number
    ]


def _repeated_messages(reading: Reading) -> list[Spot]:
    first_in: dict[str, int] = {}
    return [
        (number, range(len(line.bare)))
        for number, line in enumerate(reading)
        if first_in.setdefault(line.plain, number) < number
    ]


def _sameness_of_words(reading: Reading) -> float:
    """People mix the commonest words with rare ones. A model that plays safe keeps to the middle."""
    rarities = [math.log(rank(word) + 10) for line in reading for word in line.bare]
    mean = sum(rarities) / len(rarities)
    squares = sum((rarity - mean) ** 2 for rarity in rarities) + _WORDS_ASSUMED * _USUAL_RANGE**2
    return -math.sqrt(squares / (len(rarities) + _WORDS_ASSUMED))


def _spread_of_lengths(reading: Reading) -> float:
    lengths = [math.log(len(line.words)) for line in reading]
    mean = sum(lengths) / len(lengths)
    return math.sqrt((sum((length - mean) ** 2 for length in lengths) + 0.3) / len(lengths))


_small_words = _words(lambda word: rank(word) < SMALL_WORD_RANK)
_links = phrases("but|so|because|cause|if|then|when|or|since")
_the_past = phrases("was|were|had|did|went|got|heard|been|saw|used to")
_others = phrases("he|she|they|them|his|her|their|we|our|there|those|people")

CUES = (
    _rate(False, "stock agreement", None, phrases(_AGREEMENT), 0.008),
    _rate(False, "words from written prose", None, phrases(_PROSE), 0.006),
    replace(_rate(False, "stock prompts to keep talking", None, phrases(_PROMPTS), 0.012), weight=2),
    _rate(False, "many contractions", None, phrases(_CONTRACTIONS), 0.03),
    _rate(False, "pleading ignorance", None, phrases(_IGNORANCE), 0.003),
    _rate(False, "stock casual openers", None, phrases("^(?:haha|lol|honestly|nah|oh|ah|hey)"), 0.008),
    _rate(False, "repeated phrases", None, _repeated_phrases, 0),
    Cue(
        False,
        "saying the same thing twice",
        None,
        lambda it: len(_repeated_messages(it)) / len(it),
        _repeated_messages,
    ),
    _rate(False, "long words", None, _words(lambda word: len(word) >= _LONG_WORD), 0.07),
    Cue(False, "a narrow range of words", None, _sameness_of_words),
    _rate(
        False,
        'turning the talk back to "you"',
        'little talk of "you"',
        phrases("you|your|youre|u"),
        0.04,
    ),
    _rate(True, "hedges and fillers", "few hedges or fillers", phrases(_HEDGES), 0.025),
    _rate(True, "linked thoughts", "few linked thoughts", _links, 0.035),
    _rate(True, "talk of things that happened", "little talk of things that happened", _the_past, 0.025),
    _rate(True, "talk of other people", "little talk of other people", _others, 0.025),
    _rate(True, "plenty of small words", "clipped sentences", _small_words, 0.5, shown=False),
    Cue(True, "messages of very different lengths", "messages of much the same length", _spread_of_lengths),
)
