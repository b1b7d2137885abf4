"""The `turinggame` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import os
import sys
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

from turinggame.core.errors import GameError

COMMANDS = {
    "serve": "run the site (the default)",
    "worker": "run a Celery worker, in scaled mode",
    "admin": "create, promote and reset accounts",
    "agents": "register, check and follow your own agents on a running site",
    "models": "fetch and choose the local language model",
    "packs": "list, install, import, export and remove packs of stimuli and items",
    "benchmark": "score a model's answers to the imitation tasks",
    "judge": "ask an AI judge whether transcripts, audio or answers come from a person",
    "train": "train an AI judge on the public data",
    "retrain": "teach the AI judges from this site's consented rounds and packs",
    "traits": "rate traits by our rubric, and train a trait judge from a table",
    "scorecard": "score every AI judge on sources that it never saw",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv = ["serve", *argv]
    os.environ["DJANGO_SETTINGS_MODULE"] = "turinggame.settings"
    try:
        args = _parser(argv[0]).parse_args(argv)
        return args.run(args) or 0
    except GameError as error:
        print(f"turinggame: {error.message}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = _Parser(prog="turinggame", description="A live 'human or machine?' game.")
    parser.add_argument("--version", action="version", version=f"turinggame {version('turinggame')}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        # Only the chosen command is imported, so that none pays for another's libraries.
        if name == chosen:
            module = import_module(f"{__name__}.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser
