"""The fine structure of a waveform, which a vocoder must invent and Whisper's spectrogram does not show."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import fft, ndimage

from turinggame.core.speech.blocks import RATE, Frames

_LENGTH, _HOP, _SIZE = 640, 240, 1024
_EDGES = [round(hertz * _SIZE / RATE) for hertz in (90, 600, 1200, 2000, 3000, 4200, 5400, 6700)]
# The periods of 400 and 65 Hz, in samples.
_SHORTEST, _LONGEST = 40, 246
# Of the cepstrum, which hold the vocal tract and not the pitch.
_TRACT = 28
_ENVELOPE = 128


def pulses(samples: Frames) -> Frames:
    """Each measure three times: for voiced, for unvoiced and for quiet frames."""
    frames = np.lib.stride_tricks.sliding_window_view(samples, _LENGTH)[::_HOP]
    spectra = fft.rfft(frames * np.hanning(_LENGTH).astype(np.float32), _SIZE)
    power = np.abs(spectra) ** 2 + np.float32(1e-7)
    echoes = fft.irfft(np.sqrt(power) * (np.arange(power.shape[1]) < _EDGES[3]))
    periods = _SHORTEST + echoes[:, _SHORTEST:_LONGEST].argmax(1)
    voicing = echoes[np.arange(len(frames)), periods] / echoes[:, 0]
    measures = np.column_stack(
        [voicing, *_of_source(_without_tract(spectra, power), periods), *_of_texture(power)]
    )
    levels = 10 * np.log10(power.sum(1))
    is_loud = levels > np.percentile(levels, 95) - 22
    kinds = (is_loud & (voicing > 0.4), is_loud & (voicing <= 0.4), ~is_loud)
    # A mean over all frames is then the mean over that kind, or near the window's where it has few.
    usual = measures.mean(0)
    parts = [usual + (measures - usual) * (kind * len(kind) / (kind.sum() + 3))[:, None] for kind in kinds]
    return np.hstack(parts).astype(np.float32)


def _without_tract(spectra: np.ndarray, power: np.ndarray) -> np.ndarray:
    """Divides out the vocal tract, phase and all, which leaves the pulses of the vocal folds."""
    cepstra = fft.irfft(np.log(ndimage.uniform_filter1d(power, 5, axis=1).clip(1e-7)))[:, :_TRACT]
    cepstra[:, 0] /= 2
    return spectra * np.exp(-fft.rfft(cepstra, _SIZE))


def _of_source(source: np.ndarray, periods: np.ndarray) -> Iterator[np.ndarray]:
    """How periodic and how peaked each band is, and whether the bands pulse together."""
    envelopes = []
    for low, high in pairwise(_EDGES):
        band = source[:, low:high]
        power = np.abs(band) ** 2 + 1e-12
        turns = np.exp((2j * np.pi / _SIZE * np.outer(periods, np.arange(low, high))).astype(np.complex64))
        yield np.abs((power * turns).sum(1)) / power.sum(1)
        yield np.log(power).mean(1) - np.log(power.mean(1))
        envelope = np.abs(fft.ifft(band, _ENVELOPE))[:, 16:64] ** 2 + 1e-12
        envelope /= envelope.mean(1, keepdims=True)
        yield np.log((envelope**2).mean(1))
        yield np.log(envelope).mean(1)
        envelope = np.diff(np.sqrt(envelope))
        envelopes.append(envelope / (np.linalg.norm(envelope, axis=1, keepdims=True) + 1e-9))
    for gap in (1, 2):
        for lower, upper in zip(envelopes, envelopes[gap:], strict=False):
            yield (lower * upper).sum(1)
            yield (lower[:, 1:] * upper[:, :-1] - lower[:, :-1] * upper[:, 1:]).sum(1)
    for low, high in ((0, 2), (0, 4), (2, 5), (0, 7)):
        bins = np.arange(source.shape[1])
        wave = fft.irfft(source * ((bins >= _EDGES[low]) & (bins < _EDGES[high])))[:, 128:512]
        wave /= wave.std(1, keepdims=True) + 1e-9
        squares = wave * wave
        yield np.abs((squares * wave).mean(1))
        yield np.log((squares * squares).mean(1) + 1e-9)


def _of_texture(power: np.ndarray) -> Iterator[np.ndarray]:
    """How much of each band's fine detail lasts into later frames, and how unevenly its level moves."""
    levels = np.log(power)
    detail = levels - ndimage.uniform_filter1d(levels, 21, axis=1)
    for low, high in pairwise(_EDGES):
        band = detail[:, low:high] / (detail[:, low:high].std(1, keepdims=True) + 1e-6)
        for gap in (1, 2, 4):
            yield (band * np.roll(band, gap, 0)).mean(1)
        for gap in (2, 4):
            yield (band[:, gap:] * band[:, :-gap]).mean(1)
        level = np.log(power[:, low:high].mean(1))
        yield np.log(np.abs(np.roll(level, 1) + np.roll(level, -1) - 2 * level) + 0.05)
