"""`turinggame train`: makes the n-gram judge's weights, and prints how they do on held-out chats."""

import argparse
import asyncio
import sys
from importlib.util import find_spec
from pathlib import Path

from turinggame.core.errors import SetupError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        required=True,
        metavar="DIR",
        help="the folder that holds topical-chat, duo-wow and synthetic-persona-chat",
    )
    parser.add_argument(
        "--out", type=Path, default=Path("weights.npz"), metavar="FILE", help="default: weights.npz"
    )
    parser.add_argument("--quick", action="store_true", help="do not train again with each corpus left out")


def run(args: argparse.Namespace) -> None:
    if not (find_spec("sklearn") and find_spec("chitchat_dataset")):
        raise SetupError('Training needs the `train` extra. In the clone, run: pip install ".[train]"')
    if not args.data.is_dir():
        raise SetupError(f"There is no folder {args.data}. docs/judge.md lists the data that goes in it.")
    if args.out.is_dir() or not args.out.parent.is_dir():
        raise SetupError(f"--out must name a file in a folder that exists, not {args.out}.")
    from judges.training import chitchat, fitting, interviews, public, saving, scoring

    _progress("Reading chats")
    published = public.sources(args.data)
    people = chitchat.sources(chitchat.load())
    sources = [*people, *published, asyncio.run(interviews.eliza(people[0]))]
    _progress("Training")
    model = fitting.fit(sources)
    _progress("Scoring")
    scores = scoring.scores(model, sources, leave_out=not args.quick)
    saving.save(args.out, model, sources, scores)
    print(scoring.table(scores))
    _progress(f"Wrote {args.out}")


def _progress(step: str) -> None:
    print(step, file=sys.stderr, flush=True)
