"""Whether speech is English, by Whisper tiny's language detection."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from judges.exhibits import Speech
from judges.voice import models
from judges.voice.windows import samples_of, windows_of
from turinggame.core.audio.sound import BYTES_A_SECOND, Pcm
from turinggame.core.speech.catalogue import TINY

# Accented English often comes second to the speaker's first language, but seldom falls this low.
_LEAST_ENGLISH = 0.1
# Whisper was trained on 30 s, but tells a language from this much at a fifth of the cost.
_SECONDS = 8
_LOADING = threading.Lock()


def foreign_language(speech: Speech) -> str | None:
    """The code of the language that B speaks, or None for English or for no speech. Raises NotNow."""
    pcm = b"".join(window.sound for window in windows_of(speech))
    if not pcm:
        return None
    found = chances(pcm)
    return None if found["en"] >= _LEAST_ENGLISH else max(found, key=found.__getitem__)


def chances(pcm: Pcm) -> dict[str, float]:
    """For each language's code, from the first seconds. Raises NotNow."""
    folder = models.on_disk(TINY)
    from ctranslate2 import StorageView
    from faster_whisper.feature_extractor import FeatureExtractor

    with _LOADING:
        whisper = _loaded(folder)
    size = _SECONDS * BYTES_A_SECOND
    mel = FeatureExtractor()(samples_of(pcm[:size].ljust(size, b"\0")), padding=0)
    [found] = whisper.detect_language(StorageView.from_array(np.ascontiguousarray(mel[None], np.float32)))
    return {token.strip("<|>"): chance for token, chance in found}


@lru_cache(maxsize=1)
def _loaded(folder: Path) -> Any:
    from ctranslate2.models import Whisper

    try:
        return Whisper(str(folder), "cpu", compute_type="int8", intra_threads=1)
    # It has no class of error of its own.
    except Exception as error:
        raise models.damaged(TINY) from error
