"""A judge that sees only length, case and punctuation: what a real one has to beat."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from judges.protocol import Abstention
from judges.text.folds import Folds
from judges.text.logistic import regress
from judges.text.reading import Reading, count_words, read
from judges.text.windows import from_sources
from judges.training.sources import Source

_WINDOWS_A_CORPUS = 400
_PENALTY = 0.01


class Trainer:
    def __init__(self, sources: Sequence[Source]) -> None:
        windows = from_sources(sources, _WINDOWS_A_CORPUS)
        table = np.array([shortcuts(reading) for reading in windows.readings])
        self._folds = Folds(
            windows,
            lambda rows: regress(table[rows], windows.human[rows], windows.weights(rows), _PENALTY),
            lambda fitted, rows: table[rows] @ fitted[0] + fitted[1],
        )

    def without(self, corpora: Iterable[str] = ()) -> Callable[[Sequence[str]], float | None]:
        (weights, intercept), calibration = self._folds.without(corpora)

        def p_human(messages: Sequence[str]) -> float | None:
            if isinstance(reading := read(messages), Abstention):
                return None
            return calibration.p_human(float(weights @ shortcuts(reading)) + intercept, count_words(reading))

        return p_human


def shortcuts(reading: Reading) -> list[float]:
    texts = [line.text for line in reading]
    marks = [[mark in text for text in texts] for mark in ",!?'"]
    habits = [[text[0].isupper() for text in texts], [text[-1] in ".!?" for text in texts], *marks]
    return [math.log(sum(map(len, texts)) / len(texts) / 50), *(sum(each) / len(each) for each in habits)]
