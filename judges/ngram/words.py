"""What the judge sees of a witness, in training and in play: bare words, however tidily they were typed."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from turinggame.core.normalising import normalise

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_NUMBER = re.compile("[0-9]+")
_NOT_LATIN = re.compile("[^a-z0]")


class Word(NamedTuple):
    typed: str
    # Lower case a to z, with 0 for any number. Empty for a word in another script.
    bare: str
    # Whether only a space parts it from the word before, so that the two can be quoted together.
    follows: bool


def words_of(messages: Iterable[str]) -> list[Word]:
    return [
        Word(word[0], _bare(word[0]), word.start() > 1 and _runs_on(text, word.start()))
        for text in map(normalise, messages)
        for word in _WORD.finditer(text)
    ]


def _runs_on(text: str, start: int) -> bool:
    return text[start - 1] == " " and text[start - 2].isalnum()


def _bare(typed: str) -> str:
    return _NOT_LATIN.sub("", _NUMBER.sub("0", unicodedata.normalize("NFKD", typed).casefold()))
