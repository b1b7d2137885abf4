"""The trained judges' training code, by family. Each module has `train` and `trials`."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from judges.scorecard.trials import Trial

Progress = Callable[[str], None]

# Those that `turinggame train --judge` makes.
TRAINED = ("style", "svm", "voice", "traits", "answers")
# The SVM and the n-gram judge are scored on the style judge's folds.
SCORED = ("style", "voice", "traits", "answers")


class Training(Protocol):
    def train(self, data: Path, out: Path, progress: Progress) -> object: ...

    def trials(self, data: Path, progress: Progress) -> list[Trial]: ...


def training_of(family: str) -> Training:
    return cast(Training, import_module(f"judges.{family}.training"))
