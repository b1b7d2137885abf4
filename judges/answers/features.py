"""What each judge measures of answers to one task. A row depends on its own answer alone."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer

from judges.benchmark.local import colours, scanpaths, wording
from judges.benchmark.local.folds import Floats
from judges.benchmark.local.texts import Embedder, text_of
from judges.exhibits import Answered
from judges.text.english import UNKNOWN, rank
from turinggame.core.answers import COLOR, FREE_VIEWING, WORD, Gaze

_HASHED = 2048


@dataclass(frozen=True, slots=True)
class Block:
    # As a verdict's reason names it.
    what: str
    # NaN where one is unknown.
    values: Floats
    # A few quantities in units of their own, and not many weak signs.
    is_measured: bool = False
    # Seen through a Gaussian kernel.
    is_curved: bool = False

    def rows(self, chosen: np.ndarray) -> "Block":
        return Block(self.what, self.values[chosen], self.is_measured, self.is_curved)


@dataclass(frozen=True, slots=True)
class Recipe:
    blocks: Callable[[Sequence[Answered]], list[Block]]
    # Else the loss is logistic.
    has_hinge: bool = False


def _strongest(answers: Sequence[Answered]) -> list[Block]:
    task = answers[0].task
    if task == FREE_VIEWING:
        # Some labs record the first look, at the central cross, and some do not. The count of looks says
        # only how long the trial was.
        moves = np.array([scanpaths.movement(gaze[1:] or gaze)[1:] for gaze in _gazes(answers)])
        return [Block("the way the eye moved", moves, True, is_curved) for is_curved in (False, True)]
    texts, cues = _texts(answers)
    vectors = Embedder().table([*texts, *cues])
    blocks = [
        _measured("its length and style", [wording.style(text) for text in texts]),
        _measured("how common its words are", [_commonness(text) for text in texts]),
        Block("its choice of words", _ngrams(texts)),
        Block("its meaning", np.array([vectors[text] for text in texts])),
    ]
    if task == WORD:
        near = [wording.association(text, cue, vectors) for text, cue in zip(texts, cues, strict=True)]
        blocks.append(_measured("how near it is to the cue", near))
    if task == COLOR:
        fits = [colours.fit(text_of(each.answer), colours.histogram(each.stimulus)) for each in answers]
        blocks.append(_measured("how much of the picture has that colour", fits))
    return blocks


def _papers(answers: Sequence[Answered]) -> list[Block]:
    task = answers[0].task
    if task == FREE_VIEWING:
        points = np.array([scanpaths.padded(gaze) for gaze in _gazes(answers)])
        return [Block("where the eye went", points, is_curved=True)]
    texts, cues = _texts(answers)
    vectors = Embedder().table([*texts, *cues])
    said, what = np.array([vectors[text] for text in texts]), "its meaning"
    if task == WORD:
        said, what = (said - np.array([vectors[cue] for cue in cues])) ** 2, "how it differs from the cue"
    if task == COLOR:
        said = np.hstack([[colours.histogram(each.stimulus) for each in answers], said])
        what = "the word beside the picture's colours"
    return [Block(what, said, is_curved=True)]


def _length(answers: Sequence[Answered]) -> list[Block]:
    def sizes(each: Answered) -> list[float]:
        return [each.task.size(each.answer), len(" ".join(each.task.words(each.answer)))]

    lengths = np.log1p([sizes(each) for each in answers])
    return [Block("its length", lengths, True, is_curved) for is_curved in (False, True)]


RECIPES = {"answers": Recipe(_strongest), "answers-svm": Recipe(_papers, has_hinge=True)}
CONTROL = Recipe(_length)


def _gazes(answers: Sequence[Answered]) -> list[Gaze]:
    return [cast(Gaze, each.answer) for each in answers]


def _texts(answers: Sequence[Answered]) -> tuple[list[str], list[str]]:
    cues = [each.stimulus.key.lower() for each in answers if each.task == WORD]
    return [text_of(each.answer) for each in answers], cues


def _measured(what: str, rows: Sequence[Sequence[float]]) -> Block:
    return Block(what, np.array(rows, float), is_measured=True)


def _commonness(text: str) -> list[float]:
    ranks = np.array([rank(word) for word in re.findall(r"\w+", text.replace("'", ""))] or [UNKNOWN])
    return [np.log1p(ranks).mean(), np.log1p(ranks).max(), (ranks == UNKNOWN).mean()]


def _ngrams(texts: Sequence[str]) -> Floats:
    """Hashed, so that the weights hold no one's words."""
    marked = [f"^ {text} $" for text in texts]
    counters = [HashingVectorizer(n_features=_HASHED, dtype=np.float32, **kind) for kind in wording.NGRAMS]
    return np.hstack([counter.transform(marked).toarray() for counter in counters])
