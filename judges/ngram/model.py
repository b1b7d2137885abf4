"""Logistic regression on character n-grams, in plain arrays."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.integer]
Floats = NDArray[np.floating]

LONGEST_NGRAM = 6
# Five bits a character, so that an n-gram is exactly one integer.
_ALPHABET = b" 0abcdefghijklmnopqrstuvwxyz"
_SYMBOLS = bytes(_ALPHABET.find(code) + 1 for code in range(256))


def ngrams(words: Sequence[str], evidence: frozenset[str]) -> tuple[Codes, Codes, Codes]:
    """The code, start and length of each n-gram in the words, written with a space around each.

    N-grams that touch a word outside `evidence` are left out, so names and narrow topics carry no weight.
    """
    text = " ".join(word if word in evidence else "?" * len(word) for word in words)
    symbols = np.frombuffer(f" {text} ".encode().translate(_SYMBOLS), np.uint8).astype(np.int32)
    codes, clean = symbols, symbols > 0
    found = []
    for length in range(2, LONGEST_NGRAM + 1):
        codes = codes[:-1] * 32 + symbols[length - 1 :]
        clean = clean[:-1] & (symbols[length - 1 :] > 0)
        starts = np.flatnonzero(clean)
        found.append((codes[starts], starts, np.full(len(starts), length)))
    all_codes, all_starts, lengths = map(np.concatenate, zip(*found, strict=True))
    return all_codes, all_starts, lengths


@dataclass(frozen=True)
class Model:
    # The English that the judge knows, and those words of it that may count as evidence.
    words: NDArray[np.bytes_]
    counted: NDArray[np.bool_]
    # Sorted n-gram codes, and for each its inverse document frequency and its weight towards a person.
    codes: Codes
    idf: Floats
    weights: Floats
    # The regression's intercept, then the calibration's scale, growth with length, and offset.
    terms: Floats

    @classmethod
    def load(cls, path: Path) -> "Model":
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**{name: arrays[name] for name in cls.__dataclass_fields__})

    @cached_property
    def known(self) -> frozenset[str]:
        return frozenset(word.decode() for word in self.words.tolist())

    @cached_property
    def evidence(self) -> frozenset[str]:
        return frozenset(word.decode() for word in self.words[self.counted].tolist())

    def weigh(self, words: Sequence[str]) -> tuple[float, Floats]:
        """The log odds of a person, in two parts that sum to it: a base, and each word's pull."""
        codes, starts, lengths = ngrams(words, self.evidence)
        columns = np.searchsorted(self.codes, codes).clip(max=len(self.codes) - 1)
        seen = self.codes[columns] == codes
        starts, lengths = starts[seen], lengths[seen]
        columns, which, counts = np.unique(columns[seen], return_inverse=True, return_counts=True)
        values = (1 + np.log(counts)) * self.idf[columns]
        pulls = values * self.weights[columns] / (np.linalg.norm(values) or 1)
        intercept, scale, growth, offset = self.terms.tolist()
        scale *= math.pow(len(words), growth)
        return scale * intercept + offset, scale * _by_word(words, (pulls / counts)[which], starts, lengths)


def _by_word(words: Sequence[str], pulls: Floats, starts: Codes, lengths: Codes) -> Floats:
    """Shares each n-gram's pull equally among its letters, and adds it up for each word."""
    owner = np.repeat(np.arange(len(words)), [len(word) + 1 for word in words])
    is_letter = np.frombuffer(f" {' '.join(words)} ".encode(), np.uint8) != ord(" ")
    letters_before = np.concatenate([[0], np.cumsum(is_letter)])
    ends = starts + lengths
    share = pulls / (letters_before[ends] - letters_before[starts])
    size = len(letters_before)
    by_character = np.cumsum(np.bincount(starts, share, size) - np.bincount(ends, share, size))[:-1]
    by_word = np.bincount(owner, (by_character * is_letter)[1:], len(words))
    return by_word.astype(np.float64)
