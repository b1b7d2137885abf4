"""The steps by which a model gets ready, and how the operator and the players are told of them."""

import sys
from dataclasses import dataclass
from typing import Any, Literal

from turinggame.core.models.catalogue import size_in_words


@dataclass(frozen=True, slots=True)
class Step:
    name: Literal["waiting", "downloading", "converting", "starting"]
    done: int = 0
    total: int = 0

    @property
    def fraction(self) -> float | None:
        return self.done / self.total if self.total else None

    def sentence(self, model_name: str) -> str:
        return {
            "waiting": f"{model_name} is being downloaded by another command.",
            "downloading": f"{model_name} is downloading ({size_in_words(self.total)}).",
            "converting": f"{model_name} has downloaded, and is being converted.",
            "starting": f"{model_name} is starting.",
        }[self.name]


class ProgressPrinter:
    """Writes to stderr: a bar on a terminal, and elsewhere a line for each tenth of a download."""

    def __init__(self, model_name: str) -> None:
        self._name = model_name
        self._bar: Any = None
        self._last: tuple[str, int] | None = None

    def __call__(self, step: Step) -> None:
        if step.name == "downloading" and sys.stderr.isatty():
            self._draw(step)
            return
        self.close()
        tenth = int((step.fraction or 0) * 10)
        if step.name != "starting" and self._last != (step.name, tenth):
            percent = f" {tenth * 10}%" if step.total else ""
            say(step.sentence(self._name) + percent)
        self._last = (step.name, tenth)

    def _draw(self, step: Step) -> None:
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(desc=self._name, initial=step.done, total=step.total, unit="B", unit_scale=True)
        self._bar.update(step.done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
