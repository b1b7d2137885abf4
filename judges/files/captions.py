"""Adds Whisper's words to speech, in this process, for the judges that read them."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from judges.exhibits import Speech
from judges.protocol import NotNow
from judges.voice.models import on_disk
from turinggame.core.errors import SetupError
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
        language = _language_of(speech)
        turns = (replace(turn, words=whisper.transcribe(turn.sound, language)) for turn in speech.turns)
        return Speech(tuple(turns))

    @cached_property
    def _whisper(self) -> "Whisper | None":
        try:
            return _loaded(SpeechStore())
        except (NotNow, SetupError) as error:
            self._warn(f"Audio is judged without its words. {error}")
            return None


def _language_of(speech: Speech) -> str | None:
    """Told that it is English, Whisper translates, and then no judge of words would abstain."""
    from judges.voice.language import foreign_language

    usual = settings.language()
    try:
        return (foreign_language(speech) or usual) if usual == "en" else usual
    except NotNow:
        return usual


def _loaded(store: SpeechStore) -> "Whisper":
    if (model := store.chosen()) is None:
        raise SetupError("The speech models are turned off.")
    folder = on_disk(model)
    from turinggame.core.speech.whisper import Whisper

    return Whisper(folder)
