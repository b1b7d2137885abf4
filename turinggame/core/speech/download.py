"""Puts speech models on disk."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import huggingface_hub as hub

from turinggame.core.errors import SetupError
from turinggame.core.models import download
from turinggame.core.models.catalogue import Model
from turinggame.core.models.download import Plan, Report
from turinggame.core.models.progress import Step
from turinggame.core.speech import trimming
from turinggame.core.speech.catalogue import CT2_FILES, ENCODER_BLOCKS
from turinggame.core.speech.store import SpeechStore

_CT2_OTHER_FILES = ("vocabulary.txt", "vocabulary.json", "preprocessor_config.json")


def fetch(store: SpeechStore, model: Model, report: Report) -> None:
    """Returns once the model is on disk. Raises SetupError, and keeps what has arrived."""
    if store.has(model):
        return
    if model.kind == "file":
        raise SetupError(f"There is no folder at {model.source}.")
    download.require_network(model.name)
    download.fetch(store, model, report, _plan(model))


def fetch_together(store: SpeechStore, models: Sequence[Model], report: Report) -> None:
    """Reports them as one download."""
    for at, model in enumerate(models):
        before = sum(other.download_bytes for other in models[:at])
        after = sum(other.download_bytes for other in models[at + 1 :])

        def report_whole(step: Step, before: int = before, after: int = after) -> None:
            if step.name == "downloading":
                report(Step(step.name, before + step.done, before + step.total + after))
            elif step.name == "waiting" or not after:
                report(step)

        fetch(store, model, report_whole)


def _plan(model: Model) -> Plan:
    if model.kind == "voice":
        return Plan([model.filename, f"{model.filename}.json"], _as_it_is)
    if model.kind == "encoder":
        return Plan([trimming.SOURCE_FILE], _trimmed, converts=True)
    if model.kind == "hub_ct2":
        return Plan(_ct2_files(model), _as_it_is)
    if not find_spec("ctranslate2"):
        raise SetupError(f"{model.name} needs Turing Game's voice extra, which is not installed.")
    from turinggame.core.speech.convert import SOURCE_FILES, convert

    def converted(folder: Path) -> Path:
        convert(folder, folder / "converted", model.quantization)
        return folder / "converted"

    return Plan(SOURCE_FILES, converted, converts=True)


def _as_it_is(folder: Path) -> Path:
    return folder


def _trimmed(folder: Path) -> Path:
    trimming.trim(folder, folder / "trimmed", ENCODER_BLOCKS)
    return folder / "trimmed"


def _ct2_files(model: Model) -> list[str]:
    with download.plain_errors(model.name):
        held = hub.list_repo_files(model.source)
    if lacking := [name for name in CT2_FILES if name not in held]:
        raise SetupError(f"{model.source} is not a CTranslate2 model: it has no {lacking[0]}.")
    return [name for name in (*CT2_FILES, *_CT2_OTHER_FILES) if name in held]
