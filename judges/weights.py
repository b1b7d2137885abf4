"""A trained judge's file: an .npz of plain arrays, with a card that says what they were made from."""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from turinggame.core.errors import SetupError

CARD = "card.json"


def write(path: Path, arrays: Mapping[str, Any], card: Mapping[str, Any]) -> None:
    """The card gains a `digest` of the arrays. The same weights make the same bytes."""
    members = {f"{name}.npy": _npy(array) for name, array in arrays.items()}
    digest = hashlib.sha256(b"".join(members.values())).hexdigest()
    members[CARD] = json.dumps({"digest": digest} | dict(card) | {"digest": digest}, indent=1).encode()
    # A server may be reading the old file.
    partial = path.with_name(path.name + ".part")
    try:
        with zipfile.ZipFile(partial, "w") as archive:
            for name, content in members.items():
                # A bare ZipInfo has a fixed date.
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        partial.replace(path)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from error


def read_card(path: Path) -> dict[str, Any]:
    """Needs no numpy, so a web process can list the judges cheaply."""
    try:
        with zipfile.ZipFile(path) as archive:
            return json.loads(archive.read(CARD))
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise _unreadable(path, error) from error


def read_arrays(path: Path) -> dict[str, Any]:
    import numpy as np

    try:
        with np.load(path, allow_pickle=False) as arrays:
            return {name: arrays[name] for name in arrays.files if name != CARD}
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        raise _unreadable(path, error) from error


def _npy(array: Any) -> bytes:
    import numpy as np

    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def _unreadable(path: Path, error: Exception) -> SetupError:
    cause = error.strerror if isinstance(error, OSError) else "it is not an .npz of plain arrays with a card"
    return SetupError(f"Cannot read the weights in {path}: {cause}.")
