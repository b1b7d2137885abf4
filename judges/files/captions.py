"""Adds Whisper's words to speech, in this process, for the judges that read them."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING

from judges.exhibits import Speech
from turinggame.core.errors import SetupError
from turinggame.core.models.progress import ProgressPrinter
from turinggame.core.speech import settings
from turinggame.core.speech.store import SpeechStore

if TYPE_CHECKING:
    from turinggame.core.speech.whisper import Whisper


class Captioner:
    """It loads the data folder's chosen Whisper once. Where that cannot be had, `warn` is told once."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn

    def with_words(self, speech: Speech) -> Speech:
        if (whisper := self._whisper) is None:
            return speech
        language = settings.language()
        turns = (replace(turn, words=whisper.transcribe(turn.sound, language)) for turn in speech.turns)
        return Speech(tuple(turns))

    @cached_property
    def _whisper(self) -> "Whisper | None":
        try:
            return _loaded(SpeechStore())
        except SetupError as error:
            self._warn(f"Audio is judged without its words. {error.message}")
            return None


def _loaded(store: SpeechStore) -> "Whisper":
    if not find_spec("faster_whisper"):
        raise SetupError("Whisper needs Turing Game's voice extra, which is not installed in full.")
    if (model := store.chosen()) is None:
        raise SetupError("The speech models are turned off.")
    if not store.has(model):
        from turinggame.core.speech.download import fetch

        printer = ProgressPrinter(model.name)
        try:
            fetch(store, model, printer)
        finally:
            printer.close()
    from turinggame.core.speech.whisper import Whisper

    return Whisper(store.path(model))
