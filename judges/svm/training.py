"""Trains the SVM judge. `judges.style.training.trials` scores it, beside the other text judges."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from sklearn.svm import SVC

from judges import weights
from judges.svm import embeddings
from judges.svm.model import Model, kernel, text_of, to_bytes, to_units
from judges.text.calibration import Flags, Floats
from judges.text.folds import Folds
from judges.text.windows import from_sources
from judges.training.corpora import all_sources
from judges.training.saving import provenance
from judges.training.sources import Source
from turinggame.core.models import embedding

# Most windows become support vectors, and each takes 384 bytes of the weights.
_MOST_WINDOWS = 2400

# The support vectors' rows, their coefficients, and the intercept.
Fitted = tuple[Flags, Floats, float]


def train(data: Path, out: Path, progress: Callable[[str], None]) -> None:
    progress("Reading chats")
    sources = all_sources(data)
    progress("Embedding them, and training without each corpus")
    model = Trainer(sources).without()
    weights.write(out, model.to_arrays(), provenance(sources) | {"encoder": embedding.NAME})


class Trainer:
    def __init__(self, sources: Sequence[Source]) -> None:
        groups = {(source.corpus, source.human) for source in sources}
        self._windows = from_sources(sources, _MOST_WINDOWS // len(groups))
        self._rows = to_bytes(embeddings.cached([text_of(reading) for reading in self._windows.readings]))
        vectors = to_units(self._rows)
        # What scikit-learn's default, "scale", comes to for vectors of length one.
        self._gamma = 1.0
        self._kernel = kernel(vectors, vectors, self._gamma).astype(float)
        self._folds = Folds(self._windows, self._fit, self._score)

    def without(self, corpora: Iterable[str] = ()) -> Model:
        (support, coefficients, intercept), calibration = self._folds.without(corpora)
        return Model(self._rows[support], coefficients, intercept, self._gamma, calibration)

    def _fit(self, rows: Flags) -> Fitted:
        weight = rows.sum() * self._windows.weights(rows)
        svc = SVC(kernel="precomputed").fit(
            self._kernel[np.ix_(rows, rows)], self._windows.human[rows], weight
        )
        coefficients = np.zeros(len(rows))
        coefficients[np.flatnonzero(rows)[svc.support_]] = svc.dual_coef_[0]
        support = coefficients != 0
        return support, coefficients[support], float(svc.intercept_[0])

    def _score(self, fitted: Fitted, rows: Flags) -> Floats:
        support, coefficients, intercept = fitted
        return self._kernel[np.ix_(rows, support)] @ coefficients + intercept
