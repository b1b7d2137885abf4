"""`turinggame retrain`: teaches the trained judges from this site, and promotes those that do better."""

import argparse
import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from judges.learning import Learner
from judges.protocol import taken_by
from turinggame.cli.startup import open_database
from turinggame.core.errors import Invalid
from turinggame.core.models.progress import say

if TYPE_CHECKING:
    from games.bench.roster import Seated
    from games.retraining.lessons import Lesson, Ratings
    from games.retraining.retraining import Report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--judge", action="append", metavar="NAME", help="default: every judge that learns")
    parser.add_argument(
        "--ratings",
        action="append",
        type=Path,
        default=[],
        metavar="FILE",
        help="a table of trait ratings of packs' items, each under the id PACK/ITEM",
    )
    job = parser.add_mutually_exclusive_group()
    job.add_argument("--dry-run", action="store_true", help="train and compare, but promote nothing")
    job.add_argument("--reset", action="store_true", help="go back to the shipped weights, and stop")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    # A site may be running on this machine.
    if hasattr(os, "nice"):
        os.nice(10)
    open_database()
    from games.bench import roster
    from games.retraining import lessons, retraining

    chosen, imported = _learners(args.judge), _imported(args.ratings)

    @cache
    def gathered(challenge: str) -> "list[Lesson]":
        return lessons.gather(challenge, imported)

    reports = []
    for seated in chosen:
        slug = seated.member.slug
        if args.reset:
            roster.demote(slug)
            reports.append(retraining.Report(slug, False, "It has the weights that it ships with."))
        else:
            say(f"Retraining {slug}")
            challenges = sorted(getattr(seated.listed, "learns", taken_by(seated.listed)))
            reports.append(retraining.retrain(seated, {c: gathered(c) for c in challenges}, args.dry_run))
        if not args.json:
            print(_in_words(reports[-1], args), flush=True)
    if args.json:
        print(json.dumps([asdict(report) for report in reports]))
    elif not (args.reset or any(report.contests for report in reports)):
        print(
            "Judges learn from installed packs, and from rounds whose players agreed to it on their own page."
        )


def _learners(names: Sequence[str] | None) -> "list[Seated]":
    from games.bench import roster

    learners = {each.member.slug: each for each in roster.everyone() if isinstance(each.listed, Learner)}
    for name in names or ():
        if name not in learners:
            raise Invalid(f"No judge that learns is named {name!r}. Those that do: {', '.join(learners)}.")
    return [learners[name] for name in dict.fromkeys(names or learners)]


def _imported(paths: Sequence[Path]) -> "dict[str, Ratings]":
    from games.recorded.models import Item
    from games.retraining.lessons import id_in_a_table
    from judges.traits.tables import read_table

    if not paths:
        return {}
    table = read_table(*paths)
    ids = set(map(id_in_a_table, Item.objects.filter(pack__isnull=False).values_list("key", flat=True)))
    for id, row in table.rows.items():
        if id not in ids:
            raise Invalid(f"{row.place} rates {id!r}, which is no installed item. An id is PACK/ITEM.")
    if table.ignored_columns:
        say(f"These columns name no trait: {table.ignored_columns}")
    return {id: row.ratings for id, row in table.rows.items()}


def _in_words(report: "Report", args: argparse.Namespace) -> str:
    outcome = "promoted" if report.is_promoted else "a dry run" if args.dry_run else "not promoted"
    outcome = "reset" if args.reset else outcome
    lines = [f"{report.judge}: {outcome}. {report.reason}"]
    for challenge, contest in report.contests.items():
        lines.append(
            f"  {challenge}: {report.taught[challenge]} learnt, {report.held_out[challenge]} held out"
        )
        lines += [
            f"    {name}: balanced accuracy {score.balanced:.3f}, {score.accused:.1%} of people accused, "
            f"log loss {score.loss:.3f}, {score.abstained} abstained"
            for name, score in (("in use", contest.old), ("new   ", contest.new))
        ]
    return "\n".join(lines)
