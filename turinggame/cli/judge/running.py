"""Judges the files in order, and prints what was found."""

import argparse
import os
import sys
from contextlib import redirect_stdout

from judges import bench
from judges.protocol import NO_EVIDENCE
from turinggame.cli.agents.terminal import Terminal, note, one_line
from turinggame.cli.judge import choosing, records, wording
from turinggame.cli.judge.arguments import ZERO_SHOT
from turinggame.cli.judge.judging import Sitting
from turinggame.core.answers import CHALLENGES, SPEECH
from turinggame.core.errors import Invalid

_ZERO_SHOT: dict[str, object] = {
    "judge": ZERO_SHOT,
    "name": "Zero-shot judge",
    "version": None,
    "about": "Any OpenAI-compatible model, named by --base-url and --model.",
    "takes": sorted([*CHALLENGES, SPEECH.name]),
    "default_for": [],
    "held_out": {},
}


def run(args: argparse.Namespace) -> None:
    try:
        _run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would try to flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(args: argparse.Namespace) -> None:
    terminal = Terminal(args.json)
    if args.list:
        listed = [*map(records.of_judge, bench.installed()), _ZERO_SHOT]
        terminal.value(listed)
        terminal.say(*(line for record in listed for line in wording.of_judge(record)))
        return
    sitting = Sitting(choosing.chosen(args), transcribes=not args.no_words)
    if not args.files:
        raise Invalid("Name at least one file to judge, or see the judges with --list.")
    found = []
    for file in args.files:
        # Nothing that a judge or its libraries print may spoil the JSON.
        with redirect_stdout(sys.stderr):
            found.append(records.of_finding(sitting.finding(file)))
        terminal.say(*wording.of_finding(found[-1]))
    terminal.value(found)
    if all(record["status"] == "unreadable" for record in found):
        raise Invalid(one_line(f"No file could be read. {found[0]['file']}: {found[0]['reason']}"))
    if args.json:
        note(NO_EVIDENCE)
    terminal.say("", NO_EVIDENCE)
