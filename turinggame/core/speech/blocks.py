"""Runs the first blocks of a Whisper or wav2vec 2.0 encoder, with numpy alone."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

# A row for each moment.
Frames = NDArray[np.float32]

RATE = 16_000
_HEAD_SIZE = 64
_ROWS_AT_ONCE, _PATCHES_AT_ONCE = 96, 1024


class _Network:
    def __init__(self, tensors: Mapping[str, Frames]) -> None:
        self._tensors = dict(tensors)

    def _blocks(self) -> Iterator[str]:
        count = sum(name.endswith("fc1.weight") for name in self._tensors)
        return (f"layers.{number}" for number in range(count))

    def _linear(self, frames: Frames, name: str) -> Frames:
        out = frames @ self._tensors[f"{name}.weight"].T
        out += self._tensors.get(f"{name}.bias", 0)
        return out

    def _norm(self, frames: Frames, name: str) -> Frames:
        out = frames - frames.mean(1, keepdims=True)
        out /= np.sqrt((out * out).mean(1, keepdims=True) + 1e-5)
        return out * self._tensors[f"{name}.weight"] + self._tensors[f"{name}.bias"]

    def _attend(self, frames: Frames, name: str) -> Frames:
        query, key, value = (
            self._linear(frames, f"{name}.{part}_proj").reshape(len(frames), -1, _HEAD_SIZE).swapaxes(0, 1)
            for part in "qkv"
        )
        scores = (query * _HEAD_SIZE**-0.5) @ key.swapaxes(1, 2)
        # Lower scores would give subnormal numbers, which are many times slower to multiply.
        shares = np.exp(np.maximum(scores - scores.max(2, keepdims=True), -40))
        mixed = shares @ value / shares.sum(2, keepdims=True)
        return self._linear(mixed.swapaxes(0, 1).reshape(frames.shape), f"{name}.out_proj")

    def _feed(self, frames: Frames, block: str) -> Frames:
        return self._linear(_gelu(self._linear(frames, f"{block}.fc1")), f"{block}.fc2")


class WhisperBlocks(_Network):
    def __init__(self, tensors: Mapping[str, Frames]) -> None:
        from faster_whisper.feature_extractor import FeatureExtractor

        super().__init__(tensors)
        self._log_mel = FeatureExtractor(feature_size=tensors["conv1.weight"].shape[1])

    def layers(self, samples: Frames) -> Iterator[tuple[str, Frames]]:
        """Not padded to Whisper's 30 s, which would cost seven times as much for 4 s of speech."""
        frames = self._log_mel(samples, padding=0).T.astype(np.float32)
        for name, stride in (("conv1", 1), ("conv2", 2)):
            frames = _convolve(np.pad(frames, ((1, 1), (0, 0))), self._tensors[f"{name}.weight"], stride)
            frames = _gelu(frames + self._tensors[f"{name}.bias"])
            yield name, frames
        frames = frames + self._tensors["embed_positions.weight"][: len(frames)]
        for number, block in enumerate(self._blocks(), 1):
            normed = self._norm(frames, f"{block}.self_attn_layer_norm")
            frames = frames + self._attend(normed, f"{block}.self_attn")
            frames = frames + self._feed(self._norm(frames, f"{block}.final_layer_norm"), block)
            yield f"block{number}", frames


class Wav2Vec2Blocks(_Network):
    """The base models' kind, which normalises after each half of a block."""

    def layers(self, samples: Frames) -> Iterator[tuple[str, Frames]]:
        frames = self._first_layer((samples - samples.mean()) / np.sqrt(samples.var() + 1e-7))
        for number in range(1, 7):
            frames = _gelu(_convolve(frames, self._tensors[f"conv_layers.{number}.conv.weight"], 2))
            yield f"conv{number + 1}", frames
        frames = self._linear(self._norm(frames, "feature_projection.layer_norm"), "projection")
        frames = self._norm(frames + self._positions(frames), "layer_norm")
        yield "block0", frames
        for number, block in enumerate(self._blocks(), 1):
            frames = self._norm(frames + self._attend(frames, f"{block}.attention"), f"{block}.layer_norm")
            frames = self._norm(frames + self._feed(frames, block), f"{block}.final_layer_norm")
            yield f"block{number}", frames

    def _first_layer(self, samples: Frames) -> Frames:
        """Each channel is normalised over time. Folded into the kernel, that costs almost nothing."""
        kernel = self._tensors["conv_layers.0.conv.weight"][:, 0].T
        patches = np.lib.stride_tricks.sliding_window_view(samples, len(kernel))[::5]
        patches = patches - patches.mean(0)
        variances = (np.cov(patches.T, bias=True) @ kernel * kernel).sum(0)
        scales = self._tensors["conv_layers.0.layer_norm.weight"] / np.sqrt(variances + 1e-5)
        folded = np.vstack([kernel * scales, self._tensors["conv_layers.0.layer_norm.bias"]])
        return _gelu(np.pad(patches, ((0, 0), (0, 1)), constant_values=1) @ folded.astype(np.float32))

    def _positions(self, frames: Frames) -> Frames:
        kernel = self._tensors["positions.weight"]
        _, channels, width = kernel.shape
        padded = np.pad(frames, ((width // 2, width // 2 - 1), (0, 0)))
        groups = [
            _convolve(padded[:, start : start + channels], kernel[start : start + channels], 1)
            for start in range(0, len(kernel), channels)
        ]
        return _gelu(np.hstack(groups) + self._tensors["positions.bias"])


def _convolve(frames: Frames, kernel: Frames, stride: int) -> Frames:
    """`kernel` is by output, input and tap. It is fastest with its inputs next to each other in memory."""
    outputs, inputs, width = kernel.shape
    patches = np.lib.stride_tricks.sliding_window_view(frames.ravel(), width * inputs)[:: stride * inputs]
    flat = kernel.swapaxes(1, 2).reshape(outputs, -1).T
    out = np.empty((len(patches), outputs), np.float32)
    for start in range(0, len(patches), _PATCHES_AT_ONCE):
        some = slice(start, start + _PATCHES_AT_ONCE)
        np.matmul(np.ascontiguousarray(patches[some]), flat, out=out[some])
    return out


def _gelu(frames: Frames) -> Frames:
    """In place, by the usual approximation, and a few rows at a time so that they stay in the cache."""
    for start in range(0, len(frames), _ROWS_AT_ONCE):
        rows = frames[start : start + _ROWS_AT_ONCE]
        gate = rows * rows
        gate *= 0.0356774081
        gate += 0.7978845608
        gate *= rows
        np.tanh(gate, out=gate)
        gate += 1
        rows *= gate
        rows *= 0.5
    return frames
