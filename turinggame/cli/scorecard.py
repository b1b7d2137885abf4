"""`turinggame scorecard`: scores the trained judges on held-out sources, and writes the page."""

import argparse
import json
from dataclasses import asdict, replace
from pathlib import Path

from judges import families
from judges.scorecard import published
from judges.scorecard.trials import Trial
from turinggame.core.errors import SetupError
from turinggame.core.models.progress import say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="the public data's folder")
    parser.add_argument(
        "--only", action="append", choices=families.SCORED, help="score this family, and keep the other rows"
    )
    parser.add_argument(
        "--out", type=Path, default=Path("docs/scorecard.md"), metavar="FILE", help="default: %(default)s"
    )
    parser.add_argument(
        "--figures",
        type=Path,
        default=Path("judges/scorecard/scorecard.json"),
        metavar="FILE",
        help="the same as JSON, which pages quote; default: %(default)s",
    )


def run(args: argparse.Namespace) -> None:
    if not args.data.is_dir():
        raise SetupError(f"There is no folder {args.data}. docs/judge-data.md lists what goes in it.")
    for flag, path in (("--out", args.out), ("--figures", args.figures)):
        if path.is_dir() or not path.parent.is_dir():
            raise SetupError(f"Run this in the clone, or give {flag} a file in a folder that exists.")
    from judges.scorecard.page import page

    rows = list(published.rows(args.figures if args.figures.exists() else published.SHIPPED))
    for family in args.only or families.SCORED:
        fresh = [row_of(family, trial) for trial in families.training_of(family).trials(args.data, say)]
        rows = [row for row in rows if row["family"] != family] + fresh
        rows.sort(key=lambda row: families.SCORED.index(row["family"]))
        # After each family, since the next may take long and fail.
        args.figures.write_text("[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n", encoding="utf-8")
        args.out.write_text(page(rows), encoding="utf-8")
    say(f"Wrote {args.out} and {args.figures}")


def row_of(family: str, trial: Trial) -> published.Row:
    from judges.scorecard.statistics import figures

    described = asdict(replace(trial, outcomes=()))
    del described["outcomes"]
    return {"family": family} | described | figures(trial.outcomes)
