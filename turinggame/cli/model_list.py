"""`turinggame models list`: every model, with its size and its state."""

import argparse
import json
from typing import Any

from turinggame.core.models.catalogue import CATALOGUE, VISION, Model, size_in_words
from turinggame.core.models.store import ModelStore
from turinggame.core.speech import catalogue as speech
from turinggame.core.speech.store import SpeechStore


def show(store: ModelStore, args: argparse.Namespace) -> None:
    chosen = store.chosen()
    models = [*CATALOGUE, chosen] if chosen and chosen not in CATALOGUE else CATALOGUE
    rows = [_row(store, model, model == chosen) for model in (*models, VISION)]
    rows += _speech_rows(SpeechStore())
    if args.json:
        print(json.dumps(rows, indent=2))
        return
    table = [["", "MODEL", "NAME", "DOWNLOAD", "ON DISK", "STATE", ""]]
    for row in rows:
        sizes = [size_in_words(row[key]) if row[key] else "-" for key in ("download_bytes", "disk_bytes")]
        mark = "*" if row["chosen"] or row.get("chosen_to_hear") else ""
        state = row["state"].replace("_", " ")
        table.append([mark, row["model"], row["name"], *sizes, state, row["summary"]])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        print("  ".join(map(str.ljust, cells, widths)).rstrip())
    lead = "* marks the chosen ones." if chosen else "No local model is chosen."
    print(f"\n{lead} Choose with `turinggame models use MODEL`, or `turinggame models use none`.")


def _speech_rows(store: SpeechStore) -> list[dict[str, Any]]:
    chosen = store.chosen()
    own = [chosen] if chosen and chosen not in speech.WHISPERS else []
    models = (*speech.WHISPERS, *own, *speech.VOICES, *speech.ENCODERS)
    # Programs take `chosen` to mean the model that chats.
    return [_row(store, model, False) | {"chosen_to_hear": model == chosen} for model in models]


def _row(store: ModelStore, model: Model, chosen: bool) -> dict[str, Any]:
    prefix = speech.PREFIX if isinstance(store, SpeechStore) else ""
    status, on_disk = store.status(model), store.has(model)
    resting = "fetched" if on_disk else "partly_fetched" if store.downloads(model).exists() else "not_fetched"
    return {
        "model": model.alias or prefix + "/".join(filter(None, [model.source, model.filename])),
        "slug": model.slug,
        "name": model.name,
        "summary": model.summary,
        "chosen": chosen,
        "state": status.state if status else resting,
        "download_bytes": model.download_bytes or None,
        "disk_bytes": sum(path.stat().st_size for path in store.files(model)) if on_disk else None,
        "path": str(store.path(model)) if on_disk else None,
    }
