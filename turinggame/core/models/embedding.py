"""Sentence embeddings on this machine: all-MiniLM-L6-v2 on onnxruntime, downloaded on first need."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from turinggame.core.errors import SetupError
from turinggame.core.models.catalogue import Model
from turinggame.core.models.progress import ProgressPrinter
from turinggame.core.models.store import ModelStore

Vectors = NDArray[np.float32]

NAME = "all-MiniLM-L6-v2"
DIMENSIONS = 384
# Not the quantised file, whose vectors depend on their batch.
_WEIGHTS = Model(
    slug="all-minilm-l6-v2",
    name=f"the embedding model {NAME}",
    kind="hub_gguf",
    source="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    filename="onnx/model.onnx",
)
_TOKENIZER = replace(_WEIGHTS, slug=f"{_WEIGHTS.slug}-tokenizer", filename="tokenizer.json")
_MOST_TOKENS, _TOKENS_A_BATCH = 256, 1024


class EmbeddingStore(ModelStore):
    """The models folder, for files that are kept as they were published."""

    def path(self, model: Model) -> Path:
        return self.folder / f"{model.slug}{Path(model.filename).suffix}"

    def model_files(self) -> tuple[Path, Path]:
        return self.path(_WEIGHTS), self.path(_TOKENIZER)

    def is_full(self) -> bool:
        return self.has(_WEIGHTS) and self.has(_TOKENIZER)

    def fill(self) -> None:
        """Downloads what is missing, with progress on stderr. Raises SetupError."""
        if self.is_full():
            return
        from turinggame.core.models.download import fetch

        printer = ProgressPrinter(NAME)
        try:
            fetch(self, _TOKENIZER, lambda step: None)
            fetch(self, _WEIGHTS, printer)
        finally:
            printer.close()


def embed(texts: Sequence[str]) -> Vectors:
    """A row of length one for each text, the same whatever came with it. Raises SetupError."""
    store = EmbeddingStore()
    store.fill()
    return _encoder(*store.model_files()).encode(texts)


class _Encoder:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        # Threads that spin between batches would starve a site on the same machine.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def encode(self, texts: Sequence[str]) -> Vectors:
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        # A batch holds texts of one length, so nothing is padded.
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        for length, rows in by_length.items():
            size = _TOKENS_A_BATCH // length
            for start in range(0, len(rows), size):
                batch = rows[start : start + size]
                vectors[batch] = self._mean_states(np.array([tokens[row] for row in batch], np.int64))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _mean_states(self, ids: NDArray[np.int64]) -> Vectors:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, inputs)[0].mean(axis=1)


@lru_cache(maxsize=1)
def _encoder(weights: Path, tokenizer: Path) -> _Encoder:
    try:
        return _Encoder(weights, tokenizer)
    # Neither library has a class of error of its own.
    except Exception as error:
        advice = f"Delete {weights} and {tokenizer.name} beside it, and they will be downloaded again."
        raise SetupError(f"Cannot load {_WEIGHTS.name}. {advice}") from error
