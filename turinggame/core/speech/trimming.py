"""Cuts a published speech model down to its encoder's first blocks."""

import re
from pathlib import Path

import numpy as np

from turinggame.core.models.safetensors import Checkpoint

SOURCE_FILE, BLOCKS_FILE = "model.safetensors", "blocks.npz"
_ENCODER = re.compile(
    r"(?:model\.encoder|wav2vec2\.(?:encoder|feature_extractor)|wav2vec2(?=\.feature_projection))\.(.+)"
)
_BLOCK = re.compile(r"layers\.(\d+)\.")
_RENAMED = {
    "feed_forward.intermediate_dense": "fc1",
    "feed_forward.output_dense": "fc2",
    "feature_projection.projection": "projection",
    "pos_conv_embed.conv": "positions",
}


def trim(source: Path, target: Path, blocks: int) -> None:
    """Raises ValueError or KeyError."""
    checkpoint, kept = Checkpoint(source / SOURCE_FILE, "F32"), {}
    for tensor in checkpoint.shapes:
        if not (found := _ENCODER.fullmatch(tensor)):
            continue
        name = found[1]
        if (block := _BLOCK.match(name)) and int(block[1]) >= blocks:
            continue
        for published, ours in _RENAMED.items():
            name = name.replace(published, ours)
        kept[name] = checkpoint.read(tensor)
    if f"layers.{blocks - 1}.fc1.weight" not in kept:
        raise ValueError(f"it has no encoder of {blocks} blocks")
    if "positions.weight_v" in kept:
        direction, length = kept.pop("positions.weight_v"), kept.pop("positions.weight_g")
        kept["positions.weight"] = direction * length / np.linalg.norm(direction, axis=(0, 1), keepdims=True)
    target.mkdir(exist_ok=True)
    np.savez(target / BLOCKS_FILE, allow_pickle=False, **kept)


def read_blocks(folder: Path) -> dict[str, np.ndarray]:
    with np.load(folder / BLOCKS_FILE, allow_pickle=False) as file:
        tensors = {name: file[name] for name in file.files}
    # The layout in which a convolution needs no copy of its kernel.
    return {
        name: np.ascontiguousarray(tensor.swapaxes(1, 2)).swapaxes(1, 2) if tensor.ndim == 3 else tensor
        for name, tensor in tensors.items()
    }
