"""The flags of `turinggame judge`."""

import argparse
from pathlib import Path

from judges.files import reading, sound, transcripts
from judges.protocol import NO_EVIDENCE

ZERO_SHOT = "zero-shot"
MOST_CALLS, SECONDS = 200, 120


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"Audio may last {sound.MOST_SECONDS} s and take {reading.MOST_AUDIO_BYTES // 2**20} MiB. JSON may"
        f" hold {transcripts.MOST_MESSAGES:,} messages and take {reading.MOST_JSON_BYTES // 2**20} MiB."
        f" {NO_EVIDENCE}"
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="audio, an answer to a task, or a transcript: B is judged")
    add("--judge", metavar="NAME", help="default: the strongest that takes each file")
    add("--json", action="store_true", help="print a list, with one object for each file")
    add("--list", action="store_true", help="name the judges and what each takes, and stop")
    add("--weights", type=Path, metavar="FILE", help="run the trained --judge on these weights")
    add("--no-words", action="store_true", help="do not transcribe audio")
    add = parser.add_argument_group(f"with --judge {ZERO_SHOT}").add_argument
    add("--base-url", metavar="URL", help="an OpenAI-compatible server; default: OPENAI_BASE_URL")
    add("--model", metavar="NAME", help="default: TURINGGAME_JUDGE_MODEL")
    add("--key-env", metavar="NAME", help="the variable that holds the key; default: OPENAI_API_KEY")
    add("--max-calls", type=_count, metavar="N", help=f"for the whole run; default: {MOST_CALLS}")
    add("--timeout", type=_count, metavar="SECONDS", help=f"for one file; default: {SECONDS}")


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) > 0):
        raise argparse.ArgumentTypeError("it takes a whole number, 1 or more")
    return int(text)
