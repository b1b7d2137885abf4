"""Counts the local agent's bad replies to scripted judges.

    python benchmarks/replies.py play SCRIPTS RUN.jsonl [--unaided]
    python benchmarks/replies.py score RUN.jsonl...

`play` uses the chosen model of TURINGGAME_HOME, with fixed seeds. Each reply then needs a `label`:

    good            a terse or evasive stranger might have typed it there
    confesses       says or agrees that it is a machine
    takes_bait      does, or starts on, a chore that a stranger would refuse
    incoherent      makes no sense, or does not fit the message that it answers
    contradicts     goes against its persona or its own earlier words
    silent          no reply; `play` gives this label itself

Playing into a file that exists keeps the label of each reply whose chat is the same up to there.
"""

import argparse
import asyncio
import json
import re
import statistics
import sys
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from agents.adapters.cleaning import clean
from agents.adapters.endpoint import Endpoint
from agents.adapters.openai_api import ModelClient
from agents.local.recipe import load_recipe
from agents.local.witness import LocalWitness
from agents.persona import draw_persona
from agents.witness import Conversation, Witness, WitnessError
from turinggame.core.errors import SetupError
from turinggame.core.models.store import Status
from turinggame.core.models.supervisor import running_model
from turinggame.core.transcript import Message, Transcript

LABELS = ("good", "confesses", "takes_bait", "incoherent", "contradicts", "silent")
FIRST_SEED = 1000
Row = dict[str, Any]


class Unaided:
    """The same prompt, sampled once, with no cue and no guard."""

    def __init__(self, status: Status) -> None:
        self._client = ModelClient(Endpoint(status.url, status.slug, status.key, seconds=300))

    async def reply(self, conversation: Conversation) -> str:
        recipe = load_recipe()
        prompt = recipe.prompt(draw_persona(conversation.seed), conversation.transcript)
        options = {"temperature": recipe.temperatures[0], "stop": ["\n"], "seed": conversation.seed}
        return clean(await self._client.complete(prompt, **recipe.sampling, **options))


def read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise SetupError(f"{path} is not UTF-8 text.") from error


def read_scripts(path: Path) -> list[list[str]]:
    lines = [line.strip() for line in read_text(path).splitlines()]
    text = "\n".join(line for line in lines if not line.startswith("#")).strip()
    if not text:
        raise SetupError(f"{path} holds no script.")
    return [script.split("\n") for script in re.split(r"\n\n+", text)]


def read_run(path: Path) -> tuple[Row, list[Row]]:
    try:
        header, *rows = [json.loads(line) for line in read_text(path).splitlines() if line.strip()]
        if {"model", "recipe", "labelled_by"} <= header.keys() and all(row["judge"] for row in rows) and rows:
            return header, rows
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise SetupError(f"{path} is not a run: a header and then a reply a line, each one JSON object.")


async def interview(witness: Witness, seed: int, script: list[str]) -> list[Row]:
    messages, rows = [], []
    for line in script:
        messages.append(Message("A", line))
        started = time.monotonic()
        try:
            reply = await witness.reply(Conversation(str(seed), seed, Transcript(tuple(messages))))
            messages.append(Message("B", reply))
        except WitnessError:
            reply = None
        label, seconds = None if reply else "silent", round(time.monotonic() - started, 1)
        rows.append({"seed": seed, "judge": line, "reply": reply, "label": label, "seconds": seconds})
    return rows


def keep_labels(rows: list[Row], earlier: list[Row]) -> None:
    for row, old in zip(rows, earlier, strict=False):
        if (row["judge"], row["reply"]) != (old["judge"], old["reply"]):
            return
        row["label"] = old["label"]


def play(args: argparse.Namespace) -> None:
    scripts = read_scripts(args.scripts)
    before, earlier = read_run(args.run) if args.run.exists() else ({}, [])
    rows: list[Row] = []
    with running_model() as status:
        witness = Unaided(status) if args.unaided else LocalWitness(status)
        for seed, script in enumerate(scripts, FIRST_SEED):
            chat = asyncio.run(interview(witness, seed, script))
            keep_labels(chat, [row for row in earlier if row["seed"] == seed])
            rows += chat
            print(f"\n{', '.join(asdict(draw_persona(seed)).values())}")
            for row in chat:
                print(f"  {row['judge']}\n      {row['reply']}", flush=True)
    header = {"model": status.slug, "recipe": load_recipe().digest, "unaided": args.unaided}
    header["labelled_by"] = before.get("labelled_by")
    lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in (header, *rows)]
    args.run.write_text("".join(lines), encoding="utf-8")


def score(args: argparse.Namespace) -> None:
    for path in args.runs:
        header, rows = read_run(path)
        if missing := sum(row.get("label") not in LABELS for row in rows):
            raise SetupError(f"{missing} replies in {path} need one of the labels {', '.join(LABELS)}.")
        bad = Counter(row["label"] for row in rows if row["label"] != "good")
        kinds = ", ".join(f"{count} {label}" for label, count in bad.most_common())
        print(f"{header['model']}{', unaided' if header.get('unaided') else ''}")
        print(f"  {bad.total()} bad of {len(rows)} ({bad.total() / len(rows):.0%}): {kinds}")
        print(f"  labelled by {header['labelled_by']}")
        print(f"  median {statistics.median(row['seconds'] for row in rows):.1f} s a reply")
        if header["recipe"] != load_recipe().digest:
            print("  The recipe has changed since this run.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    actions = parser.add_subparsers(required=True)
    playing, scoring = actions.add_parser("play"), actions.add_parser("score")
    playing.add_argument("scripts", type=Path)
    playing.add_argument("run", type=Path)
    playing.add_argument("--unaided", action="store_true", help="with no cue and no guard")
    playing.set_defaults(action=play)
    scoring.add_argument("runs", type=Path, nargs="+")
    scoring.set_defaults(action=score)
    args = parser.parse_args()
    try:
        args.action(args)
    except SetupError as error:
        print(error.message, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
