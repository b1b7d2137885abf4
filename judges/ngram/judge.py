"""Turns the model's numbers into a verdict and a sentence, or declines to judge."""

import json
import math
import zipfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judges.ngram.words import Word, words_of
from judges.protocol import PROTOCOL_VERSION, Abstention, Opinion
from turinggame.core.transcript import Transcript

if TYPE_CHECKING:
    from judges.ngram.model import Model

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.npz")
CARD = "card.json"

# Rises with any change to this package that could alter an answer from the same weights.
_CODE_VERSION = 2
_FEWEST_WORDS, _MOST_WORDS = 3, 2000
_LEAST_KNOWN_SHARE = 0.45
# No one in the training data was playing this game, so calibration cannot vouch for more than 95%.
_MOST_LOG_ODDS = math.log(19)
_LONGEST_PHRASE, _MOST_PHRASES = 3, 3


class NgramJudge:
    protocol = PROTOCOL_VERSION
    slug = "ngram"
    name = "N-gram judge"

    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        self._weights = weights

    @cached_property
    def card(self) -> dict[str, Any]:
        """What the weights record of themselves: their digest, their sources and their scores."""
        with zipfile.ZipFile(self._weights) as archive:
            return json.loads(archive.read(CARD))

    @property
    def version(self) -> str:
        return f"{_CODE_VERSION}-{self.card['digest'][:10]}"

    @cached_property
    def _model(self) -> "Model":
        # A web process lists the judges without paying for numpy.
        from judges.ngram.model import Model

        return Model.load(self._weights)

    def judge(self, transcript: Transcript) -> Opinion | Abstention:
        return judge_messages(self._model, transcript.said_by("B"))


def judge_messages(model: "Model", messages: Sequence[str]) -> Opinion | Abstention:
    if not any(message.strip() for message in messages):
        return Abstention("They said nothing, so there is nothing to judge.")
    words = words_of(messages)[:_MOST_WORDS]
    letters = sum(len(word.typed.replace("'", "")) for word in words)
    if sum(len(word.bare) for word in words if word.bare in model.known) < _LEAST_KNOWN_SHARE * letters:
        return Abstention("Too little of what they wrote is English, the only language this judge knows.")
    words = [word for word in words if word.bare]
    if len(words) < _FEWEST_WORDS:
        return Abstention("They said too little to judge.")
    base, pulls = model.weigh([word.bare for word in words])
    log_odds = max(-_MOST_LOG_ODDS, min(_MOST_LOG_ODDS, base + float(pulls.sum())))
    p_human = 1 / (1 + math.exp(-log_odds))
    return Opinion(p_human, _reason(p_human, words, pulls.tolist()))


def _reason(p_human: float, words: list[Word], pulls: list[float]) -> str:
    kind, sign = ("a person", 1) if p_human >= 0.5 else ("a machine", -1)
    phrases = _heaviest_phrases(words, [sign * pull for pull in pulls])
    if not phrases:
        return f"None of their words stood out, so this is only a lean towards {kind}."
    quoted = [f'"{phrase}"' for phrase in phrases]
    listed = quoted[0] if len(quoted) == 1 else f"{', '.join(quoted[:-1])} and {quoted[-1]}"
    if abs(p_human - 0.5) < 0.15:
        return f"It was close, but {listed} tipped it towards {kind}."
    return f"What sounded most like {kind} was {listed}."


def _heaviest_phrases(words: list[Word], pulls: list[float]) -> list[str]:
    """The words that pulled hardest, each with a neighbour, and a second if that pulled nearly as hard."""
    phrases: dict[str, str] = {}
    floor = max(max(pulls) / 4, 1e-9)
    while len(phrases) < _MOST_PHRASES and (peak := max(pulls)) >= floor:
        first = last = pulls.index(peak)
        while last - first + 1 < _LONGEST_PHRASE:
            before = pulls[first - 1] if first and words[first].follows else -math.inf
            after = pulls[last + 1] if last + 1 < len(words) and words[last + 1].follows else -math.inf
            if max(before, after) <= (-math.inf if first == last else peak / 3):
                break
            first, last = (first - 1, last) if before > after else (first, last + 1)
        phrase = words[first : last + 1]
        phrases.setdefault(" ".join(w.bare for w in phrase), " ".join(w.typed for w in phrase))
        pulls[first : last + 1] = [-math.inf] * len(phrase)
    return list(phrases.values())
