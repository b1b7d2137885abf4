"""A text as numbers: its letters, its style, and its fit with what others said."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from turinggame.core.models.embedding import Vectors

NGRAMS = ({"analyzer": "char", "ngram_range": (1, 4)}, {"token_pattern": r"\S+", "ngram_range": (1, 2)})

_WORD = re.compile(r"\w+")
_MOST_NGRAMS = 100_000


def ngrams(texts: Sequence[str]) -> sparse.csr_matrix:
    """Of characters and of words, with the start and the end marked. No label is used."""
    marked = [f"^ {text} $" for text in texts]
    counters = [TfidfVectorizer(sublinear_tf=True, max_features=_MOST_NGRAMS, **kind) for kind in NGRAMS]
    return sparse.hstack([counter.fit_transform(marked) for counter in counters], "csr")


def style(text: str) -> list[float]:
    words = _WORD.findall(text) or [text]
    lengths = list(map(len, words))
    return [
        np.log(len(text)),
        np.log(len(words)),
        sum(lengths) / len(words),
        max(lengths),
        len(set(words)) / len(words),
        words.count("a") / len(words),
        words.count("the") / len(words),
        words[0] in ("a", "an"),
        text.count(","),
        not text.replace(" ", "").replace(",", "").isalpha(),
    ]


def agreement(text: str, others: Sequence[str], vectors: Mapping[str, Vectors]) -> list[float]:
    """In meaning, and in words and pairs of words that any of them used too."""
    if not others:
        return [np.nan] * 5
    likeness = [float(vectors[text] @ vectors[other]) for other in others]
    shared = []
    for length in (1, 2):
        own = _runs(text, length)
        shared.append(len(own & set().union(*(_runs(other, length) for other in others))) / max(len(own), 1))
    return [
        float(np.mean(likeness)),
        max(likeness),
        *shared,
        float(np.log1p((1 - shared[0]) * len(_runs(text, 1)))),
    ]


def association(text: str, cue: str, vectors: Mapping[str, Vectors]) -> list[float]:
    """How near a word is to its cue, in meaning and in spelling."""
    likeness, cue = float(vectors[text] @ vectors[cue]), cue.lower()
    own, cues = ({word[at : at + 3] for at in range(max(len(word) - 2, 1))} for word in (text, cue))
    return [likeness, likeness**2, len(own & cues) / len(own | cues), text[:3] == cue[:3], text == cue]


def _runs(text: str, length: int) -> set[tuple[str, ...]]:
    words = _WORD.findall(text)
    return {tuple(words[at : at + length]) for at in range(len(words) - length + 1)}
