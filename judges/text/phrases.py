"""The runs of words that weighed most, and where they stand in the messages as they were given."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from judges.ngram.words import Word
from judges.protocol import Highlight

_LONGEST_PHRASE, _MOST_PHRASES = 3, 3
_APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc`", "'"))


@dataclass(frozen=True)
class Phrase:
    typed: str
    # Its words' places among all that were weighed.
    places: range


def heaviest(words: Sequence[Word], pulls: Sequence[float], towards_person: bool) -> list[Phrase]:
    """The words that pulled hardest, each with a neighbour, and a second if that pulled nearly as hard."""
    left = [pull if towards_person else -pull for pull in pulls]
    phrases: dict[str, Phrase] = {}
    floor = max(max(left) / 4, 1e-9)
    while len(phrases) < _MOST_PHRASES and (peak := max(left)) >= floor:
        first = last = left.index(peak)
        while last - first + 1 < _LONGEST_PHRASE:
            before = left[first - 1] if first and words[first].follows else -math.inf
            after = left[last + 1] if last + 1 < len(words) and words[last + 1].follows else -math.inf
            if max(before, after) <= (-math.inf if first == last else peak / 3):
                break
            first, last = (first - 1, last) if before > after else (first, last + 1)
        run = words[first : last + 1]
        phrase = Phrase(" ".join(word.typed for word in run), range(first, last + 1))
        phrases.setdefault(" ".join(word.bare for word in run), phrase)
        left[first : last + 1] = [-math.inf] * len(run)
    return list(phrases.values())


def listed(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


class Places:
    """Finds weighed words again in the messages. A word that normalising respelt has no place."""

    def __init__(self, messages: Sequence[str], turns: Sequence[int], words: Sequence[Word]) -> None:
        texts = {turn: messages[turn].translate(_APOSTROPHES) for turn in set(turns)}
        reached = dict.fromkeys(texts, 0)
        self._spans: list[tuple[int, int, int] | None] = []
        for turn, word in zip(turns, words, strict=True):
            start = texts[turn].find(word.typed, reached[turn])
            if start >= 0:
                reached[turn] = start + len(word.typed)
            self._spans.append((turn, start, reached[turn]) if start >= 0 else None)

    def highlight(self, places: range, weight: float, note: str = "") -> list[Highlight]:
        """One highlight, or none. The places are in one message."""
        if not (spans := [span for place in places if (span := self._spans[place])]):
            return []
        return [Highlight(spans[0][0], spans[0][1], spans[-1][2], round(weight, 4), note=note)]

    def of_phrases(self, phrases: Sequence[Phrase], pulls: Sequence[float]) -> list[Highlight]:
        return [
            highlight
            for phrase in phrases
            for highlight in self.highlight(phrase.places, sum(pulls[place] for place in phrase.places))
        ]
