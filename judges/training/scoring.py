"""Scores a model on the test part of each source, through the same code that judges a live round."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TypedDict

import numpy as np

from judges.ngram.judge import judge_messages
from judges.ngram.model import Model
from judges.protocol import Opinion
from judges.splits import stable_fraction
from judges.training.sources import SHORT_MESSAGE_WORDS, Chat, Source

LENGTHS = (2, 4, 8)
LEFT_OUT_LENGTH = 4
_BAND_EDGES = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


class Tally(TypedDict):
    right: int
    judged: int
    abstained: int


class Row(TypedDict):
    source: str
    human: bool
    trained: bool
    # By the number of messages read.
    first: dict[str, Tally]
    left_out: Tally | None


class Band(TypedDict):
    """The verdicts whose confidence lay in a range: how sure they were, and how often right."""

    low: float
    high: float
    verdicts: int
    confidence: float
    right: float


class Scores(TypedDict):
    accuracy: list[Row]
    calibration: list[Band]
    calibration_left_out: list[Band]


def scores(model: Model, sources: Sequence[Source], without: Mapping[str, Model]) -> Scores:
    """`without` is empty, or holds for each corpus a model that was trained on none of it."""
    return Scores(
        accuracy=[_row(model, source, without.get(source.corpus)) for source in sources],
        calibration=calibration([(model, source) for source in sources]),
        calibration_left_out=calibration([(without[s.corpus], s) for s in sources if without]),
    )


def tally(model: Model, source: Source, length: int) -> Tally:
    """One verdict a chat, on its first `length` messages."""
    answers = [_p_human(model, chat, length) for chat in source.of("test")]
    verdicts = [p_human >= 0.5 for p_human in answers if p_human is not None]
    abstained = len(answers) - len(verdicts)
    return Tally(right=verdicts.count(source.human), judged=len(verdicts), abstained=abstained)


def calibration(judged: Sequence[tuple[Model, Source]]) -> list[Band]:
    """One verdict a chat, on its first 2 to 8 messages. Each class weighs half, shared among its sources."""
    verdicts = []
    for model, source in judged:
        answers = [_p_human(model, chat, _round_length(chat)) for chat in source.of("test")]
        given = [p_human for p_human in answers if p_human is not None]
        peers = sum(other.human == source.human for _, other in judged)
        verdicts += [(max(p, 1 - p), (p >= 0.5) == source.human, 1 / peers / len(given)) for p in given]
    bands = []
    for low, high in pairwise(_BAND_EDGES):
        if inside := [verdict for verdict in verdicts if low <= verdict[0] < high]:
            table = np.array(inside)
            confidence, right = np.average(table[:, :2], axis=0, weights=table[:, 2]).round(4).tolist()
            bands.append(Band(low=low, high=high, verdicts=len(inside), confidence=confidence, right=right))
    return bands


def _row(model: Model, source: Source, stranger: Model | None) -> Row:
    return Row(
        source=source.name,
        human=source.human,
        trained=bool(source.of("fit")),
        first={str(length): tally(model, source, length) for length in LENGTHS},
        left_out=tally(stranger, source, LEFT_OUT_LENGTH) if stranger else None,
    )


def _round_length(chat: Chat) -> int:
    return 2 + int(7 * stable_fraction("length", chat.speaker))


def _p_human(model: Model, chat: Chat, length: int) -> float | None:
    opening = [" ".join(message.split()[:SHORT_MESSAGE_WORDS]) for message in chat.messages[:length]]
    answer = judge_messages(model, opening)
    return answer.p_human if isinstance(answer, Opinion) else None
