"""Trains the style judge."""

from collections.abc import Callable
from pathlib import Path

from judges import weights
from judges.style.fitting import Trainer
from judges.training.corpora import all_sources
from judges.training.saving import provenance


def train(data: Path, out: Path, progress: Callable[[str], None]) -> None:
    progress("Reading chats")
    sources = all_sources(data)
    progress("Training, and again without each corpus to calibrate")
    weights.write(out, Trainer(sources).without().to_arrays(), provenance(sources))
