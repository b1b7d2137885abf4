"""What a judge reads of a witness: B's bare words, message by message, or the reason that it will not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from judges.ngram.words import Word, words_of
from judges.protocol import Abstention
from judges.text.english import UNKNOWN, rank

FEWEST_WORDS, MOST_WORDS = 3, 2000
_MOST_CHARACTERS_A_MESSAGE = 20_000
_LEAST_ENGLISH_SHARE = 0.55


@dataclass(frozen=True)
class Line:
    """A message that has words."""

    # Its place among all of B's messages.
    turn: int
    text: str
    words: tuple[Word, ...]

    @cached_property
    def bare(self) -> tuple[str, ...]:
        return tuple(word.bare for word in self.words)

    @cached_property
    def plain(self) -> str:
        return " ".join(self.bare)


Reading = tuple[Line, ...]


def read(messages: Sequence[str]) -> Reading | Abstention:
    if not any(message.strip() for message in messages):
        return Abstention("They said nothing, so there is nothing to judge.")
    lines, letters, room = [], 0, MOST_WORDS
    for turn, text in enumerate(messages):
        words = words_of([text[:_MOST_CHARACTERS_A_MESSAGE]])[:room]
        letters += sum(len(word.bare or word.typed) for word in words)
        if latin := tuple(word for word in words if word.bare):
            lines.append(Line(turn, text, latin))
        if not (room := room - len(words)):
            break
    english = sum(len(word) for line in lines for word in line.bare if rank(word) < UNKNOWN)
    if english < _LEAST_ENGLISH_SHARE * letters:
        return Abstention("Too little of what they wrote is English, the only language this judge knows.")
    if count_words(lines) < FEWEST_WORDS:
        return Abstention("They said too little to judge.")
    return tuple(lines)


def count_words(lines: Sequence[Line]) -> int:
    return sum(len(line.words) for line in lines)
