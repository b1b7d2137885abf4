"""Fits the model on windows as short as live rounds, then calibrates it on speakers that it has not read."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression

from agents.persona import TRAITS
from judges.ngram.model import Codes, Floats, Model, ngrams
from judges.training.sources import SHORT_MESSAGE_WORDS, Part, Source
from turinggame.core.errors import SetupError

_LONGEST_WINDOW = 8
_WINDOWS_A_SOURCE = {"fit": 4000, "validation": 1500}
_MOST_WINDOWS_A_CHAT = 30
_FEWEST_SPEAKERS, _FEWEST_WINDOWS = 3, 10
_INVERSE_PENALTY = 1.0

# Words that would only say which corpus a chat is from, or that the witness was asked its age or what it is.
_NO_EVIDENCE = """
    byu utah provo idaho mission missions missionary missionaries church lds mormon ward campus semester
    major majors majoring freshman sophomore junior senior finals midterm midterms class classes homework
    studying chit chitchat challenge contest competition prize prizes points leaderboard ipad prompt prompts
    bot bots robot robots chatbot chatgpt ai machine machines computer computers program human humans
    person real turing 0 age old
"""


@dataclass(frozen=True)
class Windows:
    words: list[list[str]]
    human: NDArray[np.bool_]
    weight: Floats


def fit(sources: Sequence[Source]) -> Model:
    known = sorted(_known_words(sources))
    # A real Sam from Leeds should not be taken for the persona.
    evidence = frozenset(known).difference(_NO_EVIDENCE.split(), TRAITS["name"], TRAITS["city"])
    training, validation = windows(sources, "fit"), windows(sources, "validation")
    found = [ngrams(words, evidence)[0] for words in training.words]
    codes, used_in = np.unique(np.concatenate([np.unique(each) for each in found]), return_counts=True)
    codes = codes[used_in >= _FEWEST_WINDOWS]
    if not len(codes):
        raise SetupError("There are too few chats to train on.")
    tfidf = TfidfTransformer(sublinear_tf=True)
    regression = LogisticRegression(C=_INVERSE_PENALTY, solver="liblinear", dual=True, random_state=0)
    regression.fit(tfidf.fit_transform(_counts(found, codes)), training.human, training.weight)
    held_back = _counts([ngrams(words, evidence)[0] for words in validation.words], codes)
    calibration = _calibrate(regression.decision_function(tfidf.transform(held_back)), validation)
    return Model(
        words=np.array(known, dtype=np.bytes_),
        counted=np.array([word in evidence for word in known]),
        codes=codes.astype(np.int32),
        idf=tfidf.idf_.astype(np.float16),
        weights=regression.coef_[0].astype(np.float16),
        terms=np.array([regression.intercept_[0], *calibration]),
    )


def fit_without_each_corpus(sources: Sequence[Source]) -> dict[str, Model]:
    corpora = dict.fromkeys(source.corpus for source in sources)
    return {corpus: fit([source for source in sources if source.corpus != corpus]) for corpus in corpora}


def windows(sources: Sequence[Source], part: Part) -> Windows:
    """Runs of 1 to 8 messages, weighted so that each class counts the same and each source has its share."""
    words: list[list[str]] = []
    human: list[bool] = []
    weight: list[float] = []
    for source in sources:
        drawn = _draw(source, part)
        words += drawn
        human += [source.human] * len(drawn)
        weight += [source.share / len(drawn) for _ in drawn]
    is_human, weights = np.array(human, dtype=bool), np.array(weight)
    for one_class in (is_human, ~is_human):
        if not one_class.any():
            raise SetupError(
                f"There are too few chats to train on: the {part} part needs people and machines."
            )
        weights[one_class] *= len(weights) / 2 / weights[one_class].sum()
    return Windows(words, is_human, weights)


def _draw(source: Source, part: Part) -> list[list[str]]:
    chance = random.Random(f"{source.name}/{part}")
    chats = [chat for chat in source.of(part) if chat.messages]
    drawn = []
    for number in range(min(_WINDOWS_A_SOURCE[part], _MOST_WINDOWS_A_CHAT * len(chats))):
        messages = chats[number % len(chats)].words
        length = chance.randint(1, min(_LONGEST_WINDOW, len(messages)))
        # A live round always has the opening, but the middles teach more words.
        start = 0 if chance.random() < 0.3 else chance.randint(0, len(messages) - length)
        most_words = SHORT_MESSAGE_WORDS if chance.random() < 0.5 else None
        window = [word for message in messages[start : start + length] for word in message[:most_words]]
        if len(window) >= 3:
            drawn.append(window)
    return drawn


def _known_words(sources: Sequence[Source]) -> frozenset[str]:
    """Words that several speakers used. The rest are names, slips and one chat's topic."""
    said: dict[tuple[str, str], set[str]] = defaultdict(set)
    for source in sources:
        for chat in source.of("fit"):
            said[source.corpus, chat.speaker].update(*chat.words)
    speakers = Counter(word for words in said.values() for word in words)
    return frozenset(word for word, count in speakers.items() if count >= _FEWEST_SPEAKERS)


def _counts(found: list[Codes], codes: Codes) -> Any:
    rows = np.repeat(np.arange(len(found), dtype=np.int32), [len(each) for each in found])
    flat = np.concatenate(found)
    columns = np.searchsorted(codes, flat).clip(max=len(codes) - 1).astype(np.int32)
    seen = codes[columns] == flat
    return sparse.csr_matrix((np.ones(seen.sum()), (rows[seen], columns[seen])), (len(found), len(codes)))


def _calibrate(scores: Floats, validation: Windows) -> Floats:
    """A scale that grows with the number of words, since more words are better evidence, and an offset."""
    lengths = np.array([len(words) for words in validation.words])
    signs = np.where(validation.human, 1, -1)

    def loss(terms: Floats) -> float:
        log_odds = terms[0] * lengths ** terms[1] * scores + terms[2]
        return float(np.average(np.logaddexp(0, -signs * log_odds), weights=validation.weight))

    return optimize.minimize(loss, [1, 0, 0], bounds=[(0.01, 20), (0, 1), (-5, 5)]).x
