"""Reads a table of trait ratings, wide or long, as people save it."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from judges.benchmark.reading.tables import DELIMITERS, Line, lines_of
from judges.benchmark.reading.text import MOST_ENTRIES, as_text, check_count, label, read_file
from judges.protocol import RatingSource
from judges.traits.catalogue import HIGHEST, LOWEST, TRAITS
from turinggame.core.errors import Invalid

MOST_BYTES = 32 * 2**20
_HEADER_WITHIN = 50


def folded(name: str) -> str:
    """`Written style`, `writtenStyle` and `written_style (1-5)` are one name."""
    return re.sub(r"\(.*\)|[\W_]", "", name[:200].casefold())


_TRAITS = {folded(name): trait.key for trait in TRAITS.values() for name in (trait.key, trait.name)}
# As summaries of the paper name them.
_TRAITS |= {
    "memoryconsistency": "memory", "logicalcoherence": "logic", "pronunciationaccuracy": "pronunciation",
    "sentimentinthewords": "word_emotion", "emotioninthevoice": "voice_emotion",
    "breathandmouthnoise": "breath",
}  # fmt: skip
_ROLES = {
    "id": ("id", "file", "filename", "path", "key", "item", "itemid", "clip", "dialogue", "dialogueid"),
    "label": ("label", "class", "kind", "human", "ishuman"),
    "speaker": ("speaker", "speakerid"),
    "source": ("source", "corpus"),
    "rated_by": ("ratedby", "ratingsource"),
    "trait": ("trait", "dimension"),
    "rating": ("rating", "score", "value"),
}
_COLUMNS = {name: role for role, names in _ROLES.items() for name in names} | _TRAITS
_HUMAN = {"human", "person", "humanhuman", "hh", "real", "bonafide"}
_MACHINE = {"machine", "ai", "bot", "humanmachine", "hm", "pseudohuman", "ph", "synthetic", "spoof"}
_TRUTHS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_BLANKS = {"", "na", "nan", "null", "none", "notmeasured"}
_RATERS: dict[str, RatingSource] = {
    "": "imported", "imported": "imported", "model": "model", "modellabelled": "model",
}  # fmt: skip
_REMARKS = ("# ", "```")


@dataclass
class Rated:
    """All that the table says of one id. `ratings` is as `Example.ratings` takes it."""

    # Where it first appears, such as "Line 7 of ratings.csv".
    place: str
    human: bool | None = None
    speaker: str | None = None
    source: str | None = None
    ratings: dict[RatingSource, dict[str, list[int]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    # By id, in the order in which each first appears.
    rows: dict[str, Rated]
    # Tell the user of these: one may be a misspelt trait.
    ignored_columns: list[str]


class _BadCell(Exception):
    pass


def read_table(*paths: Path) -> Table:
    """Several rows of one id are several raters', in one file or more. Raises Invalid, naming the line."""
    table = Table({}, [])
    for path in paths:
        _read_into(table, path)
    return table


def _read_into(table: Table, path: Path) -> None:
    name = str(path)
    header, lines = _lines(as_text(read_file(path, MOST_BYTES), name), name)
    if not lines:
        raise Invalid(f"{name} has no rows under its header.", "empty")
    columns, ignored = _columns(header, name)
    table.ignored_columns.extend(ignored)
    is_yes_or_no = "label" in columns and "human" in folded(header.cells[columns["label"]])
    for line in lines:
        place = f"Line {line.number} of {name}"
        cells = {role: "".join(line.cells[at : at + 1]).strip() for role, at in columns.items()}
        try:
            if len(line.cells) > header.width:
                raise _BadCell("it has more cells than the header")
            if any("\n" in cell for cell in cells.values()):
                raise _BadCell("it has a quote that is not closed")
            if not (key := id_of(cells["id"])):
                raise _BadCell("it has no id")
            _add(table.rows.setdefault(key, Rated(place)), cells, is_yes_or_no)
        except _BadCell as fault:
            raise Invalid(f"{place} cannot be used: {fault}.") from None


def id_of(spelt: str) -> str:
    """A path is one id, however a system writes it."""
    return unicodedata.normalize("NFC", spelt).strip().replace("\\", "/").removeprefix("./")


def _lines(text: str, name: str) -> tuple[Line, list[Line]]:
    """The header is the line, and the delimiter the one, that names most columns."""
    headers = [(line, each) for each in DELIMITERS for line in _first_lines(text, each, name)]
    header, delimiter = max(headers, key=lambda each: len(_roles(each[0])), default=(Line(0, [], 0), ""))
    roles = _roles(header)
    if "id" not in roles or not (roles & {*TRAITS, "label"} or {"trait", "rating"} <= roles):
        raise Invalid(
            f"{name} needs a header with a column `id`, and either a column for each trait or the columns"
            " `trait` and `rating`. `turinggame traits rubric` lists the traits."
        )
    lines = list(islice(lines_of(text, delimiter, name), MOST_ENTRIES + 1))
    check_count(len(lines), MOST_ENTRIES, "rows", name)
    below = (line for line in lines if line.number > header.number and not line.cells[0].startswith(_REMARKS))
    # Files that were joined repeat their header.
    return header, [line for line in below if line.cells != header.cells]


def _first_lines(text: str, delimiter: str, name: str) -> Iterator[Line]:
    with suppress(Invalid):
        yield from islice(lines_of(text[:200_000], delimiter, name), _HEADER_WITHIN)


def _roles(line: Line) -> set[str]:
    return {role for cell in line.cells if (role := _COLUMNS.get(folded(cell)))}


def _columns(header: Line, name: str) -> tuple[dict[str, int], list[str]]:
    columns: dict[str, int] = {}
    ignored, is_long = [], {"trait", "rating"} <= _roles(header)
    for at, cell in enumerate(header.cells):
        role = _COLUMNS.get(folded(cell))
        if role is None or (role in ("trait", "rating") and not is_long):
            ignored += [label(cell.strip())] if cell.strip() else []
        elif role in columns:
            both = f"{label(header.cells[columns[role]])!r} and {label(cell)!r}"
            raise Invalid(f"{name} has two columns for `{role}`: {both}. Rename one.", "ambiguous")
        else:
            columns[role] = at
    return columns, ignored


def _add(row: Rated, cells: dict[str, str], is_yes_or_no: bool) -> None:
    facts = {
        "human": _is_human(cells.get("label", ""), is_yes_or_no),
        **{role: cells.get(role) or None for role in ("speaker", "source")},
    }
    for name, value in facts.items():
        if value is not None and getattr(row, name) not in (None, value):
            raise _BadCell(f"its {name.replace('human', 'label')} differs from an earlier row's with this id")
        if value is not None:
            setattr(row, name, value)
    if (rater := _RATERS.get(folded(cells.get("rated_by", "")))) is None:
        raise _BadCell(f"`rated_by` is imported or model, not {label(cells['rated_by'])!r}")
    given = [(trait, cell) for trait, cell in cells.items() if trait in TRAITS]
    if cells.get("trait") or cells.get("rating"):
        if (trait := _TRAITS.get(folded(cells["trait"]))) is None:
            raise _BadCell(f"there is no trait called {label(cells['trait'])!r}")
        given.append((trait, cells["rating"]))
    for trait, cell in given:
        if folded(cell) not in _BLANKS:
            row.ratings.setdefault(rater, {}).setdefault(trait, []).append(_rating(trait, cell))


def _rating(trait: str, cell: str) -> int:
    with suppress(ValueError):
        number = float(cell.lstrip("'").removesuffix("/5").replace(",", "."))
        if number in range(LOWEST, HIGHEST + 1):
            return int(number)
    raise _BadCell(
        f"{trait} is {label(cell)!r}, and a rating is a whole number from 1 to 5, or blank."
        " Give each rater a row, rather than a mean"
    )


def _is_human(cell: str, is_yes_or_no: bool) -> bool | None:
    word = folded(cell.removesuffix(".0"))
    if word in _BLANKS:
        return None
    if word in _HUMAN | _MACHINE:
        return word in _HUMAN
    if word in _TRUTHS and is_yes_or_no:
        return _TRUTHS[word]
    # Some sets count a machine as 1, and some a person.
    advice = " If 1 or true means a person, call the column `is_human`" if word in _TRUTHS else ""
    raise _BadCell(f"the label is human or machine, not {label(cell)!r}{'.' * bool(advice)}{advice}")


def is_id_column(name: str) -> bool:
    return _COLUMNS.get(folded(name)) == "id"
