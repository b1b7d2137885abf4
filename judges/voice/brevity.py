"""Cuts a recording to a few words before the pipeline hears it, since a live turn is often no longer."""

from dataclasses import replace

import numpy as np

from judges.splits import stable_fraction
from judges.voice.corpora import Recording
from judges.voice.windows import levels_of
from turinggame.core.audio.sound import BYTES_A_SECOND, Pcm

_FEWEST_SECONDS, _MOST_SECONDS = 0.9, 2.0
_STEP = BYTES_A_SECOND // 50
# In dB, below the loudest moment.
_SPEECH_WITHIN = 25


def in_brief(recording: Recording) -> Recording:
    """Its last words, so that it ends as an utterance does."""
    key = f"{recording.key} in brief"
    seconds = _FEWEST_SECONDS + (_MOST_SECONDS - _FEWEST_SECONDS) * stable_fraction("brief", key)

    def last_words() -> Pcm:
        pcm = recording.raw()
        levels = levels_of(pcm)
        end = int(np.flatnonzero(levels > levels.max() - _SPEECH_WITHIN)[-1]) + 1
        return pcm[_STEP * max(0, end - round(seconds * BYTES_A_SECOND / _STEP)) :]

    return replace(recording, key=key, raw=last_words)
