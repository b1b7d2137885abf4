"""Turns the model's numbers into a verdict and a sentence, or declines to judge."""

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judges.ngram.words import words_of
from judges.protocol import PROTOCOL_VERSION, Abstention, Opinion
from judges.text.phrases import Phrase, Places, heaviest, listed
from judges.weights import CARD as CARD
from judges.weights import read_card
from turinggame.core.answers import CONVERSATION
from turinggame.core.transcript import Transcript

if TYPE_CHECKING:
    from judges.ngram.model import Model

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.npz")

# Rises with any change to this package that could alter an answer from the same weights.
_CODE_VERSION = 2
_FEWEST_WORDS, _MOST_WORDS = 3, 2000
_LEAST_KNOWN_SHARE = 0.45
# What weights were trained on, if their card does not say.
_FIRST_CORPORA = ("chitchat", "duo-wow", "eliza", "local-models", "synthetic-persona-chat", "topical-chat")
# No one in the training data was playing this game, so calibration cannot vouch for more than 95%.
_MOST_LOG_ODDS = math.log(19)


class NgramJudge:
    protocol = PROTOCOL_VERSION
    slug = "ngram"
    name = "N-gram judge"
    about = (
        "Weighs runs of letters in the witness's words, and knows only the machines that it was trained on."
    )
    takes = frozenset({CONVERSATION.name})

    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        self._weights = weights

    @cached_property
    def card(self) -> dict[str, Any]:
        """What the weights record of themselves: their digest, their sources and their scores."""
        return {"corpora": list(_FIRST_CORPORA)} | read_card(self._weights)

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
    said = [(turn, word) for turn, text in enumerate(messages) for word in words_of([text])][:_MOST_WORDS]
    words = [word for _, word in said]
    letters = sum(len(word.typed.replace("'", "")) for word in words)
    if sum(len(word.bare) for word in words if word.bare in model.known) < _LEAST_KNOWN_SHARE * letters:
        return Abstention("Too little of what they wrote is English, the only language this judge knows.")
    words = [word for word in words if word.bare]
    if len(words) < _FEWEST_WORDS:
        return Abstention("They said too little to judge.")
    base, pulls = model.weigh([word.bare for word in words])
    log_odds = max(-_MOST_LOG_ODDS, min(_MOST_LOG_ODDS, base + float(pulls.sum())))
    p_human = 1 / (1 + math.exp(-log_odds))
    phrases = heaviest(words, pulls.tolist(), towards_person=p_human >= 0.5)
    places = Places(messages, [turn for turn, word in said if word.bare], words)
    highlights = places.of_phrases(phrases, pulls.tolist())
    return Opinion(p_human, _reason(p_human, phrases), highlights=tuple(highlights))


def _reason(p_human: float, phrases: list[Phrase]) -> str:
    kind = "a person" if p_human >= 0.5 else "a machine"
    if not phrases:
        return f"None of their words stood out, so this is only a lean towards {kind}."
    quoted = listed([f'"{phrase.typed}"' for phrase in phrases])
    if abs(p_human - 0.5) < 0.15:
        return f"It was close, but {quoted} tipped it towards {kind}."
    return f"What sounded most like {kind} was {quoted}."
