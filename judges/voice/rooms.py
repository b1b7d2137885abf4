"""Puts noise behind a voice before the pipeline hears it, for people and machines alike."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from judges.splits import stable_fraction
from judges.voice.corpora import Recording, excerpt, meeting_turns
from judges.voice.windows import levels_of
from turinggame.core.audio.sound import BYTES_A_SECOND, RATE, Pcm

Samples = NDArray[np.float64]
Noise = Callable[[np.random.Generator, int], Samples]

# Below the voice, in dB.
REAL_ROOM_LEVEL, _MADE_UP_LEVELS = 20, (12, 30)
_MOST_SECONDS = 10
_EXCERPT_SECONDS, _MARGIN, _SHORTEST_LULL = 30.0, 0.3, 1.5


def in_made_up_room(recording: Recording) -> Recording:
    """For training."""
    return _with_noise(recording, "made-up", _made_up, _MADE_UP_LEVELS)


def in_real_room(recording: Recording, data: Path) -> Recording:
    """For scoring: noise of a kind that training never adds."""

    def lull(random: np.random.Generator, length: int) -> Samples:
        lulls = _lulls(data / "speech-ami")
        return np.resize(np.roll(lulls, -random.integers(len(lulls))), length)

    return _with_noise(recording, "real", lull, (REAL_ROOM_LEVEL, REAL_ROOM_LEVEL))


def _with_noise(recording: Recording, room: str, noise: Noise, levels: tuple[int, int]) -> Recording:
    key = f"{recording.key} in a {room} room"

    def noisy() -> Pcm:
        random = np.random.default_rng(int(stable_fraction("noise", key) * 2**48))
        pcm = recording.raw()[: _MOST_SECONDS * BYTES_A_SECOND]
        voice, heard = np.frombuffer(pcm, "<i2") / 32768, levels_of(pcm)
        # Of the speech alone, or a clip with long silences would get less noise.
        power = np.mean(10 ** (heard[heard > heard.max() - 30] / 10))
        added = noise(random, len(voice))
        mixed = voice + added * np.sqrt(power / added.var()) * 10 ** (-random.uniform(*levels) / 20)
        return (mixed * (0.8 * 32767 / np.abs(mixed).max())).astype("<i2").tobytes()

    return replace(recording, key=key, raw=noisy)


def _made_up(random: np.random.Generator, length: int) -> Samples:
    """A hiss or a rumble with an uneven spectrum, which swells and fades, and now and then a knock."""
    size = 1 << length.bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE) + 60
    bumps = np.interp(np.log(hertz), np.linspace(4, 9.4, 14), random.normal(0, 4, 14))
    shape = 10 ** (bumps / 20) / hertz ** random.uniform(0.2, 1.2)
    noise = np.fft.irfft(np.fft.rfft(random.standard_normal(size)) * shape)[:length]
    knots = 2 + length * 4 // RATE
    swell = np.interp(np.arange(length), np.linspace(0, length, knots), random.normal(0, 1, knots))
    gain = 10 ** (swell * random.uniform(0, 5) / 20)
    for at in random.integers(length, size=random.poisson(0.5 * length / RATE)):
        gain[at:] += random.uniform(1, 6) * np.exp(
            -np.arange(length - at) / (RATE * random.uniform(0.01, 0.08))
        )
    return noise * gain


@cache
def _lulls(folder: Path) -> Samples:
    """The AMI meeting rooms while nobody speaks, each stretch at one level."""
    stretches = []
    for path in sorted(folder.rglob("*.flac")):
        quiet_from = 0.0
        spans = sorted((start, end) for _, start, end in meeting_turns(folder, path.stem))
        for start, end in [*spans, (_EXCERPT_SECONDS, _EXCERPT_SECONDS)] if spans else []:
            if start - quiet_from >= _SHORTEST_LULL:
                samples = np.frombuffer(excerpt(path, ((quiet_from + _MARGIN, start - _MARGIN),)), "<i2")
                stretches.append((samples - samples.mean()) / samples.std())
            quiet_from = max(quiet_from, end)
    return np.concatenate(stretches)
