"""Cuts what speaker B says into the few short stretches that are listened to."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import resample_poly

from judges.exhibits import Speech
from turinggame.core.audio import sound
from turinggame.core.speech.blocks import RATE, Frames

SECONDS, MOST = 4, 6
# What is left at the end of a turn, and a turn by itself.
_SHORTEST_REST, _SHORTEST_TURN = 2, 1
# The pipeline puts speech near -20 dB, and its room at -48 or below.
_QUIETEST_SPEECH, _LEAST_SWING = -45, 6
_LEAST_SPOKEN_SECONDS = 0.5
_LEVELS_A_SECOND = 50


@dataclass(frozen=True, slots=True)
class Window:
    turn: int
    start: float
    sound: sound.Pcm

    @property
    def seconds(self) -> float:
        return sound.seconds_of(self.sound)


def windows_of(speech: Speech, most: int = MOST) -> list[Window]:
    """Those that hold speech, spread evenly over it where there are too many."""
    found = []
    for number, turn in enumerate(speech.spoken_by("B")):
        pcm = turn.sound[: len(turn.sound) // 2 * 2]
        for start in range(0, len(pcm), step := SECONDS * sound.BYTES_A_SECOND):
            window = Window(number, start / sound.BYTES_A_SECOND, pcm[start : start + step])
            if window.seconds >= (_SHORTEST_REST if start else _SHORTEST_TURN) and _is_spoken(window.sound):
                found.append(window)
    return [found[at] for at in np.linspace(0, len(found) - 1, min(most, len(found))).round().astype(int)]


def samples_of(pcm: sound.Pcm) -> Frames:
    """At the rate that the models were trained on."""
    return resample_poly(np.frombuffer(pcm, "<i2") / 32768, RATE, sound.RATE).astype(np.float32)


def levels_of(pcm: sound.Pcm) -> Frames:
    """In dB, for every 20 ms."""
    size = sound.RATE // _LEVELS_A_SECOND
    samples = np.frombuffer(pcm, "<i2", len(pcm) // 2 // size * size).astype(np.float32) / 32768
    return 10 * np.log10(samples.reshape(-1, size).var(axis=1) + 1e-10)


def _is_spoken(pcm: sound.Pcm) -> bool:
    """A hum or a hiss may be as loud as speech, but is steady."""
    levels = levels_of(pcm)
    loud = levels > max(_QUIETEST_SPEECH, float(np.percentile(levels, 5)) + _LEAST_SWING)
    return bool(loud.sum() >= _LEAST_SPOKEN_SECONDS * _LEVELS_A_SECOND)
