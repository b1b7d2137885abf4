"""Embeddings for training, kept in the user's cache folder because they are most of its time."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing

import numpy as np
import platformdirs

from judges.text.calibration import Floats
from turinggame.core.errors import SetupError
from turinggame.core.models import embedding

_TEXTS_A_COMMIT = 500


def cached(texts: Sequence[str]) -> Floats:
    path = platformdirs.user_cache_path("turinggame", appauthor=False) / f"chats-{embedding.NAME}.sqlite3"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as database:
            return _through(database, texts)
    except (OSError, sqlite3.Error) as error:
        raise SetupError(f"Cannot use the cache {path}: {error}. It is safe to delete.") from error


def _through(database: sqlite3.Connection, texts: Sequence[str]) -> Floats:
    database.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)")
    digests = {text: hashlib.sha256(text.encode()).digest() for text in texts}
    select = "SELECT vector FROM vectors WHERE digest = ?"
    found = {
        text: row[0] for text in digests if (row := database.execute(select, [digests[text]]).fetchone())
    }
    missing = [text for text in digests if text not in found]
    for start in range(0, len(missing), _TEXTS_A_COMMIT):
        batch = missing[start : start + _TEXTS_A_COMMIT]
        found |= {text: vector.tobytes() for text, vector in zip(batch, embedding.embed(batch), strict=True)}
        with database:
            rows = [(digests[text], found[text]) for text in batch]
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
    return np.frombuffer(b"".join(found[text] for text in texts), np.float32).reshape(
        -1, embedding.DIMENSIONS
    )
