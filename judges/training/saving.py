"""Writes the n-gram judge's weights, and says in a text judge's card what it was made from."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from judges import weights
from judges.ngram.model import Model
from judges.training.scoring import Scores
from judges.training.sources import PARTS, Source


def save(path: Path, model: Model, sources: Sequence[Source], scores: Scores) -> None:
    arrays = {field.name: getattr(model, field.name) for field in fields(model)}
    weights.write(path, arrays, provenance(sources) | {"scores": scores})


def provenance(sources: Sequence[Source]) -> dict[str, Any]:
    return {
        "corpora": sorted({source.corpus_slug for source in sources if source.of("fit")}),
        "sources": [_described(source) for source in sources],
    }


def _described(source: Source) -> dict[str, Any]:
    counts = {
        part: {"chats": len(chats), "messages": sum(len(chat.messages) for chat in chats)}
        for part in PARTS
        if (chats := source.of(part))
    }
    named = {name: getattr(source, name) for name in ("name", "human", "credit", "licence", "split")}
    return named | {"counts": counts}
