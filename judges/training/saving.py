"""Writes weights as an .npz of plain arrays, with a card that says what they were made from."""

import hashlib
import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from judges.ngram.judge import CARD
from judges.ngram.model import Model
from judges.training.scoring import Scores
from judges.training.sources import PARTS, Source
from turinggame.core.errors import SetupError


def save(path: Path, model: Model, sources: Sequence[Source], scores: Scores) -> None:
    members = {f"{field.name}.npy": _npy(getattr(model, field.name)) for field in fields(model)}
    card = {
        "digest": hashlib.sha256(b"".join(members.values())).hexdigest(),
        "sources": [_described(source) for source in sources],
        "scores": scores,
    }
    members[CARD] = json.dumps(card, indent=1).encode()
    # A server may be reading the old file.
    partial = path.with_name(path.name + ".part")
    try:
        with zipfile.ZipFile(partial, "w") as archive:
            for name, content in members.items():
                # A bare ZipInfo has a fixed date, so the same weights make the same bytes.
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        partial.replace(path)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from error


def _npy(array: Any) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def _described(source: Source) -> dict[str, Any]:
    counts = {
        part: {"chats": len(chats), "messages": sum(len(chat.messages) for chat in chats)}
        for part in PARTS
        if (chats := source.of(part))
    }
    named = {name: getattr(source, name) for name in ("name", "human", "credit", "licence", "split")}
    return named | {"counts": counts}
