"""Prints for a person, or one JSON value for a program. No text reaches a terminal as a control sequence."""

import io
import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

# Controls but the line feed, and the marks that reorder a line.
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    spaced = text.replace("\r\n", "\n").replace("\t", "    ")
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), spaced)


def one_line(text: object) -> str:
    return harmless(str(text)).replace("\n", " ")


def note(text: str, end: str = "\n") -> None:
    """What is no part of the result, such as a question."""
    print(harmless(text), end=end, file=sys.stderr, flush=True)


class Terminal:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        # A pipe on Windows cannot carry every name.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")

    def value(self, value: Any) -> None:
        """The result, with --json. Each action gives it once."""
        if self.as_json:
            print(json.dumps(value, indent=2))

    def say(self, *lines: str) -> None:
        if not self.as_json:
            print("\n".join(map(one_line, lines)), flush=True)

    def fields(self, pairs: Iterable[tuple[str, object]]) -> None:
        """Leaves out what is empty. Further lines are indented, so that none can pass for a field."""
        given = [(label, value) for label, value in pairs if value not in (None, "")]
        width = max(len(label) for label, _ in given)
        for label, value in given:
            for number, line in enumerate(harmless(str(value)).split("\n")):
                self.say(f"{'' if number else label:{width}}  {line}".rstrip())

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        table = [header, *([one_line("-" if cell in (None, "") else cell) for cell in row] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        self.say(*("  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table))
