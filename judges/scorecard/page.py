"""The scorecard as a page of Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from judges.scorecard.published import Row
from turinggame.core.answers import CHALLENGES, SPOKEN

_OPENING = Path(__file__).with_name("opening.md")
_NOTHING = "no verdicts on both kinds"


def page(rows: Sequence[Row]) -> str:
    parts = [_OPENING.read_text(encoding="utf-8").strip(), *_targets(rows)]
    for name, challenge in {"conversation": CHALLENGES["conversation"], **SPOKEN, **CHALLENGES}.items():
        if own := [row for row in rows if row["challenge"] == name]:
            parts += [f"## {challenge.title}", *_section(own)]
    return "\n\n".join(parts) + "\n"


def misses(row: Row) -> list[str]:
    """Which of its targets the row falls short of."""
    if "balanced" not in row:
        return [_NOTHING]
    is_low = row["target"] is not None and row["balanced"] < row["target"]
    accuses = row["most_accused"] is not None and row["accused"] >= row["most_accused"]
    return [what for what, missed in (("accuracy", is_low), ("people accused", accuses)) if missed]


def _targets(rows: Sequence[Row]) -> list[str]:
    aimed = [row for row in rows if row["target"] is not None]
    lines = [
        (
            f"`{row['judge']}`",
            row["setting"],
            f"{row['target']:.2f}" + (f", under {most:.0%} accused" if (most := row["most_accused"]) else ""),
            f"{row['balanced']:.3f}, {row['accused']:.1%} accused" if "balanced" in row else "",
            f"**missed**: {' and '.join(missed)}" if (missed := misses(row)) else "met",
        )
        for row in aimed
    ]
    return (
        ["## Targets", _table(("Judge", "Held out", "Target", "Measured", "Result"), lines)] if aimed else []
    )


def _section(rows: Sequence[Row]) -> Iterator[str]:
    notes = list(dict.fromkeys(row["note"] for row in rows if row["note"]))
    heads = ("Judge", "Held out", "Balanced accuracy", "AUC", "People accused", "Calibration error")
    lines = [(*_figures(row), str(notes.index(row["note"]) + 1) if row["note"] else "") for row in rows]
    yield _table((*heads, "Verdicts", "Abstained", "Note"), lines)
    if notes:
        yield "\n".join(f"{number}. {note}" for number, note in enumerate(notes, 1))
    if headlines := [row for row in rows if row["is_headline"] and "balanced" in row]:
        yield "The rows in bold, by source: the share judged rightly, and the count."
        yield _by_source(headlines)
        yield "The same rows, by confidence: how sure the judge was, and how often it was right."
        yield _by_confidence(headlines)


def _figures(row: Row) -> tuple[str, ...]:
    judge = f"**`{row['judge']}`**" if row["is_headline"] else f"`{row['judge']}`"
    measured = (_NOTHING, "", "", "")
    if "balanced" in row:
        measured = (
            "{:.2f} ({:.2f}-{:.2f})".format(row["balanced"], row["low"], row["high"]),
            "{:.2f} ({:.2f}-{:.2f})".format(row["auc"], *row["auc_interval"]),
            "{:.0%} ({:.0f}-{:.0f})".format(row["accused"], *(100 * end for end in row["accused_interval"])),
            f"{row['calibration_error']:.2f}",
        )
    return (judge, row["setting"], *measured, f"{row['verdicts']:,}", f"{row['abstained']:,}")


def _by_source(rows: Sequence[Row]) -> str:
    cells = [
        {
            (
                not part["human"],
                part["source"],
            ): f"{part['right'] / part['verdicts']:.0%} of {part['verdicts']}"
            for part in row["sources"]
            if part["verdicts"]
        }
        for row in rows
    ]
    lines = [
        (key[1], "machine" if key[0] else "people", *(own.get(key, "") for own in cells))
        for key in sorted(set().union(*cells))
    ]
    return _table(("Source", "Kind", *_names(rows)), lines)


def _by_confidence(rows: Sequence[Row]) -> str:
    wording = "{sure:.0%} sure, {right:.0%} right ({verdicts})"
    cells = [{bin["from"]: wording.format(**bin) for bin in row["calibration"]} for row in rows]
    lines = [
        (f"{100 * start:.0f}-{start + 0.1:.0%}", *(own.get(start, "") for own in cells))
        for start in sorted(set().union(*cells))
    ]
    return _table(("Confidence", *_names(rows)), lines)


def _names(rows: Sequence[Row]) -> list[str]:
    return [f"`{row['judge']}`" for row in rows]


def _table(heads: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in (heads, ["---"] * len(heads), *lines))
