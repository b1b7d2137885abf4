"""Gets the voice judge its models, or says why they cannot be had now."""

from importlib.util import find_spec
from pathlib import Path

from judges.protocol import NotNow
from turinggame.core.errors import SetupError
from turinggame.core.models.catalogue import Model
from turinggame.core.models.progress import ProgressPrinter
from turinggame.core.speech.store import SpeechStore


def require_libraries() -> None:
    if not all(map(find_spec, ("faster_whisper", "ctranslate2"))):
        raise NotNow("Judging a voice needs Turing Game's voice extra, which is not installed.")


def on_disk(model: Model) -> Path:
    """Its folder. Downloads it on first need, with progress on stderr. Raises NotNow."""
    require_libraries()
    store = SpeechStore()
    if not store.has(model):
        from turinggame.core.speech.download import fetch

        printer = ProgressPrinter(model.name)
        try:
            fetch(store, model, printer)
        except SetupError as error:
            raise NotNow(error.message) from error
        finally:
            printer.close()
    return store.path(model)


def damaged(model: Model) -> NotNow:
    advice = f"Run `turinggame models remove {model.alias}`, and it will be downloaded again."
    return NotNow(f"Cannot load {model.name}. {advice}")
