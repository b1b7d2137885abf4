"""Keeps what is costly to compute in the user's cache folder, named for what it was computed from."""

import hashlib
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs


def folder() -> Path:
    return platformdirs.user_cache_path("turinggame", appauthor=False) / "voice"


def cached(kind: str, inputs: tuple[bytes | str, ...], make: Callable[[], bytes]) -> bytes:
    parts = (part.encode() if isinstance(part, str) else part for part in inputs)
    name = hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:32]
    path = folder() / kind / name
    with suppress(OSError):
        return path.read_bytes()
    content = make()
    # A cache that cannot be written only costs time.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}.{threading.get_ident()}")
        draft.write_bytes(content)
        draft.replace(path)
    return content
