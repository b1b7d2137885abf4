"""What the frozen encoders make of speech: each channel's mean and deviation over a window."""

import io
import threading
import zipfile
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from judges.exhibits import Speech
from judges.voice import models
from judges.voice.caching import cached
from judges.voice.encoder import Encoder
from judges.voice.pulses import pulses
from judges.voice.windows import MOST, Window, samples_of, windows_of
from turinggame.core.models.catalogue import Model
from turinggame.core.speech.blocks import Frames, Wav2Vec2Blocks, WhisperBlocks
from turinggame.core.speech.trimming import read_blocks

# Rises when the same sound would get other features.
_CACHE_VERSION = "1"
# Or each thread would load a copy.
_LOADING = threading.Lock()


def features(
    speech: Speech, encoder: Encoder | None = None, most_windows: int = MOST, is_public: bool = False
) -> Frames | None:
    """One vector for all that B says, or None where B says too little. Raises NotNow.

    Only what `is_public` is cached on disk, since nothing could erase a player's voice from there.
    """
    encoder, pool = encoder or Encoder.chosen(), cached_features if is_public else window_features
    windows = windows_of(speech, most_windows)
    if not windows:
        return None
    vectors = [pool(window, encoder) for window in windows]
    return np.average(vectors, 0, [window.seconds for window in windows]).astype(np.float32)


def frames_of(window: Window, encoder: Encoder) -> list[Frames]:
    """For each of the encoder's taps."""
    samples = samples_of(window.sound)
    frames = [pulses(samples)] if encoder.has_pulses else []
    for model, wanted in encoder.layers.items():
        found = {}
        for layer, each in _network(model).layers(samples):
            if layer in wanted:
                found[layer] = each
            if len(found) == len(wanted):
                break
        frames += [found[layer] for layer in wanted]
    return frames


def pooled(frames: Sequence[Frames]) -> Frames:
    return np.concatenate([part for each in frames for part in (each.mean(0), each.std(0))])


def window_features(window: Window, encoder: Encoder) -> Frames:
    return pooled(frames_of(window, encoder))


def cached_features(window: Window, encoder: Encoder) -> Frames:
    """Every layer is kept, so that another choice of layers costs nothing."""
    parts = [pooled([pulses(samples_of(window.sound))])] if encoder.has_pulses else []
    for model, wanted in encoder.layers.items():
        inputs = (_CACHE_VERSION, model.revision, window.sound)
        with np.load(io.BytesIO(cached(model.slug, inputs, partial(_every_layer, window, model)))) as layers:
            parts += [layers[layer] for layer in wanted]
    return np.concatenate(parts)


def _every_layer(window: Window, model: Model) -> bytes:
    layers, file = _network(model).layers(samples_of(window.sound)), io.BytesIO()
    np.savez(file, allow_pickle=False, **{layer: pooled([frames]) for layer, frames in layers})
    return file.getvalue()


def _network(model: Model) -> WhisperBlocks | Wav2Vec2Blocks:
    folder = models.on_disk(model)
    try:
        with _LOADING:
            return _loaded(folder)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise models.damaged(model) from error


@lru_cache(maxsize=2)
def _loaded(folder: Path) -> WhisperBlocks | Wav2Vec2Blocks:
    tensors = read_blocks(folder)
    return WhisperBlocks(tensors) if "conv1.weight" in tensors else Wav2Vec2Blocks(tensors)
