"""Which layers of which frozen models a head reads. It needs no numpy, so a card can be checked cheaply."""

from dataclasses import dataclass
from pathlib import Path

from judges.weights import read_card
from turinggame.core import config
from turinggame.core.errors import SetupError
from turinggame.core.models.catalogue import Model
from turinggame.core.speech.catalogue import ENCODERS, TINY

SETTING = "TURINGGAME_VOICE_ENCODER"
SHIPPED_WEIGHTS = Path(__file__).with_name("weights.npz")

_MODELS = {model.slug.removeprefix("encoder-"): model for model in ENCODERS}
# The channels of each layer.
_LAYERS = {
    "signal": {"pulses": 303},
    "whisper-tiny": dict.fromkeys(("conv1", "conv2", "block1", "block2"), 384),
    "wav2vec2-base": {f"conv{n}": 512 for n in range(2, 8)} | {f"block{n}": 768 for n in range(3)},
}


@dataclass(frozen=True, slots=True)
class Encoder:
    # Each is a model's name and one of its layers.
    taps: tuple[tuple[str, str], ...]

    @classmethod
    def named(cls, name: str) -> "Encoder":
        taps = []
        for part in name.lower().split(","):
            model, _, layer = part.strip().partition(":")
            if model not in _LAYERS:
                known = " or ".join(_LAYERS)
                raise SetupError(
                    f"The voice judge has no encoder {model[:40]!r}. Give {known}, as in {TINY.slug}:block1."
                )
            if layer not in _LAYERS[model]:
                raise SetupError(f"{model} has no layer {layer[:40]!r}. It has {', '.join(_LAYERS[model])}.")
            taps.append((model, layer))
        return cls(tuple(sorted(set(taps))))

    @classmethod
    def chosen(cls) -> "Encoder":
        """The setting's, or else that of the weights that ship."""
        return cls.named(config.text(SETTING) or read_card(SHIPPED_WEIGHTS)["encoder"])

    @property
    def name(self) -> str:
        return ",".join(map(":".join, self.taps))

    @property
    def size(self) -> int:
        """Of a window's features: a mean and a deviation for each channel."""
        return 2 * sum(_LAYERS[model][layer] for model, layer in self.taps)

    @property
    def has_pulses(self) -> bool:
        """They need no model, and come first in a window's features."""
        return ("signal", "pulses") in self.taps

    @property
    def layers(self) -> dict[Model, list[str]]:
        return {
            _MODELS[name]: [layer for of, layer in self.taps if of == name]
            for name, _ in self.taps
            if name in _MODELS
        }

    @property
    def needs(self) -> list[Model]:
        """All that a judge on it must have on disk. Whisper tiny tells the language."""
        return [*self.layers, TINY]
