"""Writes scores as the Markdown tables of docs/judge.md."""

from collections.abc import Sequence

from scipy.stats import binomtest

from judges.training.scoring import LEFT_OUT_LENGTH, LENGTHS, Band, Row, Scores, Tally


def accuracy_table(rows: Sequence[Row]) -> str:
    """Each cell is the share judged rightly, its 95% Wilson interval, and the counts."""
    heads = ["Source", "Kind", *(f"First {length} messages" for length in LENGTHS)]
    if any(row["left_out"] for row in rows):
        heads.append(f"Corpus left out, first {LEFT_OUT_LENGTH}")
    lines = []
    for row in sorted(rows, key=lambda row: not row["human"]):
        name = row["source"] if row["trained"] else f"{row['source']} (never trained on)"
        tallies = filter(None, [*row["first"].values(), row["left_out"]])
        lines.append([name, "people" if row["human"] else "machine", *map(_share, tallies)])
    return _table(heads, lines)


def calibration_table(scores: Scores) -> str:
    columns = {"These weights": scores["calibration"], "Corpus left out": scores["calibration_left_out"]}
    cells = {head: {_range(b): _reliability(b) for b in bands} for head, bands in columns.items() if bands}
    ranges = sorted({each for column in cells.values() for each in column})
    lines = [[each, *(column.get(each, "none") for column in cells.values())] for each in ranges]
    return _table(["Confidence", *cells], lines)


def _table(heads: list[str], lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [heads, ["---"] * len(heads), *lines])


def _share(tally: Tally) -> str:
    right, judged = tally["right"], tally["judged"]
    abstained = f", {tally['abstained']} abstained" if tally["abstained"] else ""
    if not judged:
        return f"none judged{abstained}"
    low, high = binomtest(right, judged).proportion_ci(method="wilson")
    return f"{right / judged:.0%} ({100 * low:.0f}-{100 * high:.0f}) {right}/{judged}{abstained}"


def _range(band: Band) -> str:
    return f"{100 * band['low']:.0f}-{band['high']:.0%}"


def _reliability(band: Band) -> str:
    return f"{band['confidence']:.0%} sure, {band['right']:.0%} right ({band['verdicts']} verdicts)"
