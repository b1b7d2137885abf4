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

# A line's number, and its cells.
Line = tuple[int, list[str]]

_MOST_BYTES = 512 * 2**20
_LARGEST = 1e30


@dataclass(frozen=True)
class Features:
    values: Floats
    # None where the file does not name its rows.
    ids: list[str] | None
    columns: list[str] | None = None

    def in_order_of(self, columns: list[str] | None) -> Floats:
        """The values, with their columns as they stood in training, where both files named them."""
        if columns is None or self.columns is None or columns == self.columns:
            return self.values
        places = {name: place for place, name in enumerate(self.columns)}
        if lacking := [name for name in columns if name not in places]:
            raise Invalid(f"The weights take a column {label(lacking[0])!r}, which the features lack.")
        return self.values[:, [places[name] for name in columns]]


def read_features(path: Path) -> Features:
    try:
        is_too_large = path.stat().st_size > _MOST_BYTES
    except OSError as error:
        raise Invalid(f"Cannot read {path}: {error.strerror}.") from None
    if is_too_large:
        raise _too_large(path)
    data = read_file(path, _MOST_BYTES)
    found = _arrays(data, path) if data.startswith((b"PK", b"\x93NUMPY")) else _table(data, path)
    values, ids = found.values, found.ids
    if not values.size:
        raise Invalid(f"{path} holds no features.", "empty")
    if values.ndim != 2 or values.dtype.kind not in "fiub":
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
    return Features(values, ids, found.columns)


def _too_large(path: Path) -> Invalid:
    return Invalid(f"{path} is over the limit of {_MOST_BYTES // 2**20} MiB of features.", "too_large")


def _arrays(data: bytes, path: Path) -> Features:
    try:
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return Features(loaded, None)
        if sum(member.file_size for member in loaded.zip.infolist()) > _MOST_BYTES:
            raise _too_large(path)
        names = ["features"] if "features" in loaded else [name for name in loaded if name != "ids"]
        if len(names) != 1 or not isinstance(values := loaded[names[0]], np.ndarray):
            raise Invalid(f"{path} must hold an array called `features`, and may hold one called `ids`.")
        ids = [*map(id_of, loaded["ids"].astype(str).ravel())] if "ids" in loaded else None
        return Features(values, ids)
    except (ValueError, OSError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error):
        raise Invalid(
            f"{path} is damaged, or holds Python objects, which are never opened. Save plain arrays, with"
            " ids as np.array(ids, dtype=str)."
        ) from None


def _table(data: bytes, path: Path) -> Features:
    lines = _lines(as_text(data, str(path)), path)
    at = next((at for at, (_, cells) in enumerate(lines[:50]) if any(map(is_id_column, cells))), None)
    if at is None:
        return _numbers_alone(lines, path)
    header, lines = [cell.strip() for cell in lines[at][1]], lines[at + 1 :]
    column = [*map(is_id_column, header)].index(True)
    # pandas and R write each row's number under no name, and it is no feature.
    kept = [place for place, name in enumerate(header) if name and place != column]
    _check_widths(lines, len(header), path)
    rows = [_numbers(number, [cells[place] for place in kept], path) for number, cells in lines]
    return Features(np.array(rows), [id_of(cells[column]) for _, cells in lines], [header[at] for at in kept])


def _numbers_alone(lines: list[Line], path: Path) -> Features:
    rows = [_numbers(number, cells, path) for number, cells in lines]
    if rows and len(rows[0]) > 2 and np.array_equal(rows[0], np.arange(len(rows[0]))):
        raise Invalid(f"Line {lines[0][0]} of {path} looks like a header. Remove it, or add a column `id`.")
    _check_widths(lines, len(rows[0]) if rows else 0, path)
    return Features(np.array(rows), None)


def _lines(text: str, path: Path) -> list[Line]:
    """Not the reader of other tables, whose limit on columns is under an encoder's width."""
    last = text.rstrip().rpartition("\n")[2]
    # Where a comma is the decimal mark, it is never the delimiter too.
    delimiter = next((each for each in "\t;|, " if each in last), ",")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return [(reader.line_num, cells) for row in reader if (cells := _trimmed(row))]
    except csv.Error:
        raise Invalid(f"Line {reader.line_num} of {path} has a cell too long, or an open quote.") from None


def _check_widths(lines: list[Line], width: int, path: Path) -> None:
    for number, cells in lines:
        if len(cells) != width:
            raise Invalid(f"Line {number} of {path} has {len(cells)} cells, not {width}.")


def _numbers(number: int, cells: list[str], path: Path) -> Floats:
    values = np.empty(len(cells))
    for place, cell in enumerate(cells):
        try:
            values[place] = float(cell.replace(",", "."))
        except ValueError:
            raise Invalid(
                f"Line {number} of {path} has {label(cell)!r}, which is no number. The table is numbers"
                " alone, or has a header and a column `id` beside them."
            ) from None
    return values


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells
