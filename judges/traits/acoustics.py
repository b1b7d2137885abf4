"""Measures one turn's sound: its syllables, pauses, pitch and breaths. None depends on its loudness."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from turinggame.core.audio.sound import RATE, Pcm

Floats = NDArray[np.float64]
Span = tuple[float, float]

NAMES = (
    "syllable_spread", "pause_spread", "pitch_range", "pitch_drift", "peak_spread",
    "peak_contrast", "breaths", "jitter", "effort_spread", "voicing_spread", "creak",
    "pitch_breaks", "vowel_contrast",
)  # fmt: skip
FRAMES_A_SECOND = 100
_MOST_SECONDS = 60
# Pitch and loudness lie under 4 kHz, and a third of the samples is a third of the work.
_THINNING = 3
_RATE = RATE // _THINNING
_WINDOW, _TRANSFORM = _RATE // 25, 512
_LOWEST_PITCH, _HIGHEST_PITCH = 65, 450
_PERIODIC = 0.6
_BANDS = np.geomspace(120, 3600, 18)
# Semitones from one frame to the next.
_BREAK = 2
# In decibels under the turn's loud frames.
_SPEECH, _BREATH, _VOWEL = 25, 18, 15
_QUIETEST_VOICE, _LEAST_RANGE = -65, 8
_FEWEST_VOICED, _FEWEST_SYLLABLES = 30, 4
# In frames.
_PAUSE, _SHORTEST_BREATH, _LONGEST_BREATH, _MOMENT = 15, 12, 70, 250


@dataclass(frozen=True)
class Voice:
    seconds: float
    voiced_seconds: float
    # One that cannot be taken is left out.
    measures: dict[str, float]
    breaths: list[Span]
    # For each stretch of a few seconds, the same measures.
    moments: list[tuple[Span, dict[str, float]]]


@dataclass(frozen=True)
class _Frames:
    # In decibels under the turn's loud frames.
    level: Floats
    # In semitones, and NaN where there is no voice.
    pitch: Floats
    # Decibels above 1 kHz, less those below.
    tilt: Floats
    # The spectrum's shape: decibels in each band, less their mean.
    shape: Floats
    is_syllable: NDArray[np.bool_]
    is_breath: NDArray[np.bool_]

    def between(self, start: int, end: int) -> "_Frames":
        return _Frames(**{name: track[start:end] for name, track in vars(self).items()})


def measure(pcm: Pcm) -> Voice:
    samples = np.frombuffer(pcm, "<i2", min(len(pcm) // 2, _MOST_SECONDS * RATE)) / 32768
    seconds = len(samples) / RATE
    frames = _frames(samples) if seconds > _FEWEST_VOICED / FRAMES_A_SECOND else None
    if frames is None or not (measures := _measures(frames)):
        return Voice(seconds, 0, {}, [], [])
    size = min(_MOMENT, len(frames.level))
    moments = [
        (_span(start, start + size), _measures(frames.between(start, start + size)))
        for start in range(0, len(frames.level) - size + 1, _MOMENT // 2)
    ]
    breaths = [_span(*run) for run in _runs(frames.is_breath)]
    return Voice(seconds, np.isfinite(frames.pitch).sum() / FRAMES_A_SECOND, measures, breaths, moments)


def _span(start: int, end: int) -> Span:
    return start / FRAMES_A_SECOND, end / FRAMES_A_SECOND


def _frames(samples: Floats) -> _Frames | None:
    low_pass = np.sinc(np.arange(-15, 16) / _THINNING) * np.hanning(31) / _THINNING
    thin = np.convolve(samples - samples.mean(), low_pass, "same")[::_THINNING]
    taper = np.hanning(_WINDOW)
    windows = sliding_window_view(thin, _WINDOW)[:: _RATE // FRAMES_A_SECOND] * taper
    power = np.abs(np.fft.rfft(windows, _TRANSFORM)) ** 2
    hertz = np.fft.rfftfreq(_TRANSFORM, 1 / _RATE)
    power[:, hertz < _LOWEST_PITCH] = 0
    level = _decibels(power.sum(axis=1) / (_TRANSFORM * _WINDOW / 5))
    floor, loud = np.percentile(level, [3, 95])
    if loud < _QUIETEST_VOICE or loud - floor < _LEAST_RANGE:
        return None
    level, floor = level - loud, floor - loud
    pitch = _pitch(power, taper, level > max(-_SPEECH, floor + 3))
    tilt = _decibels(power[:, hertz >= 1000].sum(axis=1)) - _decibels(power[:, hertz < 1000].sum(axis=1))
    bands = _decibels(np.add.reduceat(power, np.searchsorted(hertz, _BANDS), axis=1)[:, :-1])
    shape = bands - bands.mean(axis=1, keepdims=True)
    return _Frames(level, pitch, tilt, shape, _syllables(level, pitch), _breaths(level, pitch, floor))


def _decibels(power: Floats) -> Floats:
    return 10 * np.log10(power + 1e-12)


def _pitch(power: Floats, taper: Floats, is_loud: NDArray[np.bool_]) -> Floats:
    """By autocorrelation, corrected for the window's own."""
    shortest, longest = _RATE // _HIGHEST_PITCH, _RATE // _LOWEST_PITCH
    own = np.correlate(taper, taper, "full")[_WINDOW - 1 :][: longest + 2]
    likeness = np.fft.irfft(power)[:, : longest + 2] / own
    likeness /= likeness[:, :1] + 1e-20
    before, at, after = (likeness[:, shortest + shift : longest + shift] for shift in (-1, 0, 1))
    lags = np.arange(shortest, longest)
    # Twice the period fits as well as the period, so the shorter is favoured.
    fitness = np.where((at > before) & (at >= after), at - 0.06 * np.log2(lags), -np.inf)
    best = fitness.argmax(axis=1)
    before, at, after = (track[np.arange(len(best)), best] for track in (before, at, after))
    shift = (0.5 * (before - after) / np.minimum(before - 2 * at + after, -1e-9)).clip(-1, 1)
    pitch = 12 * np.log2(_RATE / (lags[best] + shift))
    is_voiced = is_loud & (at > _PERIODIC) & np.isfinite(fitness.max(axis=1))
    if is_voiced.any():
        is_voiced &= np.abs(pitch - np.median(pitch[is_voiced])) < 10
    return np.where(is_voiced, pitch, np.nan)


def _syllables(level: Floats, pitch: Floats) -> NDArray[np.bool_]:
    """Voiced peaks of loudness."""
    smooth = np.convolve(np.pad(level, 2, "edge"), np.ones(5) / 5, "valid")
    around = sliding_window_view(np.pad(smooth, 6, "edge"), 13)
    return (around.argmax(axis=1) == 6) & (smooth - around.min(axis=1) > 2) & np.isfinite(pitch)


def _breaths(level: Floats, pitch: Floats, floor: float) -> NDArray[np.bool_]:
    """Soft, unvoiced noise that stands over the room's, and apart from the words on either side."""
    is_breath = np.zeros(len(level), bool)
    for start, end in _runs(level > max(floor + 5, -50)):
        is_soft = level[start:end].max() < -_BREATH and np.isnan(pitch[start:end]).all()
        is_breath[start:end] = is_soft and _SHORTEST_BREATH <= end - start <= _LONGEST_BREATH
    return is_breath


def _runs(is_on: NDArray[np.bool_]) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(is_on, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _measures(frames: _Frames) -> dict[str, float]:
    is_voiced, syllables = np.isfinite(frames.pitch), np.flatnonzero(frames.is_syllable)
    if is_voiced.sum() < _FEWEST_VOICED or len(syllables) < _FEWEST_SYLLABLES:
        return {}
    peaks, steps = frames.level[syllables], np.log(np.diff(syllables))
    low, high = np.percentile(frames.pitch[is_voiced], [10, 90])
    bends = np.abs(np.diff(frames.pitch, 2))
    is_held = np.isfinite(bends)
    measures = {
        "syllable_spread": steps.std(ddof=1),
        "pitch_range": high - low,
        "pitch_drift": _in_threes(frames.pitch[syllables]).std(),
        "peak_spread": peaks.std(ddof=1),
        "peak_contrast": np.abs(np.diff(peaks)).mean(),
        "breaths": np.sqrt(len(_runs(frames.is_breath)) / len(syllables)),
        "effort_spread": frames.tilt[syllables].std(ddof=1),
        "voicing_spread": np.log([end - start for start, end in _runs(is_voiced)]).std(),
        # Slurred vowels are more alike.
        "vowel_contrast": frames.shape[is_voiced].std(axis=0).mean(),
    }
    if (is_vowel := (frames.level > -_VOWEL) & (frames.tilt < -3)).any():
        measures["creak"] = np.sqrt(1 - is_voiced[is_vowel].mean())
    if is_held.any():
        measures["pitch_breaks"] = np.sqrt((np.abs(np.diff(frames.pitch)) > _BREAK).sum() / is_voiced.sum())
        measures["jitter"] = np.log(np.median(bends[is_held]) + 0.01)
    # Silence before the first syllable and after the last tells of the recording, and is no pause.
    quiet = _runs(frames.level[syllables[0] : syllables[-1]] < -_SPEECH)
    if len(pauses := [end - start for start, end in quiet if end - start >= _PAUSE]) > 1:
        measures["pause_spread"] = np.log(pauses).std(ddof=1)
    return {name: float(value) for name, value in measures.items()}


def _in_threes(values: Floats) -> Floats:
    return np.convolve(values, np.ones(3) / 3, "valid")
