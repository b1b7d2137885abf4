"""Reads features that were computed elsewhere, from .npz, .npy or CSV. It never opens a pickle."""

import csv
import io
import zipfile
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from judges.benchmark.reading.text import as_text, label, read_file
from judges.traits.ordinal import Floats
from judges.traits.tables import id_of, is_id_column
from turinggame.core.errors import Invalid

_MOST_BYTES = 512 * 2**20
_LARGEST = 1e30


@dataclass(frozen=True)
class Features:
    values: Floats
    # None where the file does not name its rows.
    ids: list[str] | None


def read_features(path: Path) -> Features:
    try:
        is_too_large = path.stat().st_size > _MOST_BYTES
    except OSError as error:
        raise Invalid(f"Cannot read {path}: {error.strerror}.") from None
    if is_too_large:
        raise _too_large(path)
    data = read_file(path, _MOST_BYTES)
    values, ids = _arrays(data, path) if data.startswith((b"PK", b"\x93NUMPY")) else _table(data, path)
    if values.ndim != 2 or not values.size or values.dtype.kind not in "fiub":
        raise Invalid(
            f"{path} must hold numbers, a row for each exhibit. It holds {values.dtype} in the shape"
            f" {values.shape}. Pool any frames first."
        )
    if ids is not None and len(ids) != len(values):
        raise Invalid(f"{path} has {len(ids)} ids for {len(values)} rows.")
    if twice := [each for each, count in Counter(ids or ()).items() if count > 1]:
        raise Invalid(f"{path} has more than one row for {label(twice[0])!r}.")
    values = values.astype(float)
    if (unusable := np.flatnonzero(~(np.abs(values) < _LARGEST).all(axis=1))).size:
        row = label(ids[unusable[0]]) if ids else unusable[0] + 1
        raise Invalid(f"Row {row} of {path} holds NaN, or a number too large to use.")
    return Features(values, ids)


def _too_large(path: Path) -> Invalid:
    return Invalid(f"{path} is over the limit of {_MOST_BYTES // 2**20} MiB of features.", "too_large")


def _arrays(data: bytes, path: Path) -> tuple[np.ndarray, list[str] | None]:
    try:
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return loaded, None
        if sum(member.file_size for member in loaded.zip.infolist()) > _MOST_BYTES:
            raise _too_large(path)
        names = ["features"] if "features" in loaded else [name for name in loaded if name != "ids"]
        if len(names) != 1 or not isinstance(values := loaded[names[0]], np.ndarray):
            raise Invalid(f"{path} must hold an array called `features`, and may hold one called `ids`.")
        return values, [*map(id_of, loaded["ids"].astype(str).ravel())] if "ids" in loaded else None
    except (ValueError, OSError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error):
        raise Invalid(
            f"{path} is damaged, or holds Python objects, which are never opened. Save plain arrays, with"
            " ids as np.array(ids, dtype=str)."
        ) from None


def _table(data: bytes, path: Path) -> tuple[np.ndarray, list[str] | None]:
    text = as_text(data, str(path))
    last = text.rstrip().rpartition("\n")[2]
    # Where a comma is the decimal mark, it is never the delimiter too.
    delimiter = next((each for each in "\t;|, " if each in last), ",")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        lines = [(reader.line_num, cells) for row in reader if (cells := _trimmed(row))]
    except csv.Error:
        raise Invalid(f"Line {reader.line_num} of {path} has a cell too long, or an open quote.") from None
    at = next((at for at, (_, cells) in enumerate(lines[:50]) if any(map(is_id_column, cells))), None)
    column = None if at is None else [*map(is_id_column, lines[at][1])].index(True)
    rows, ids = list[Floats](), []
    # As pandas and R write a row's number, which is no feature.
    unnamed = [] if at is None else [place for place, cell in enumerate(lines[at][1]) if not cell.strip()]
    for number, cells in lines if at is None else lines[at + 1 :]:
        try:
            kept = [cell for place, cell in enumerate(cells) if place != column and place not in unnamed]
            rows.append(np.array([cell.replace(",", ".") for cell in kept], float))
            ids += [] if column is None else [id_of(cells[column])]
        except (ValueError, IndexError):
            raise Invalid(
                f"Line {number} of {path} has a cell that is no number. The table is numbers alone, or has"
                " a header and a column `id` beside them."
            ) from None
        if len(rows[-1]) != len(rows[0]):
            raise Invalid(f"Line {number} of {path} has {len(rows[-1])} features, not {len(rows[0])}.")
    if at is None and rows and len(rows[0]) > 2 and np.array_equal(rows[0], np.arange(len(rows[0]))):
        raise Invalid(f"Line {lines[0][0]} of {path} looks like a header. Remove it, or add a column `id`.")
    return np.array(rows), None if column is None else ids


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells
