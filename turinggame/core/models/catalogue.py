"""The models that can be named: our own picks, a GGUF file on the hub, or one on disk."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from turinggame.core.errors import SetupError

NONE = "none"
_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:/((?:\w[\w.-]*/)*\w[\w.-]*\.gguf))?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Model:
    slug: str
    name: str
    # A vision model comes as safetensors too. The last five are for speech.
    kind: Literal[
        "safetensors", "vision", "hub_gguf", "file", "whisper", "hub_ct2", "voice", "speech", "encoder"
    ]
    # A repository on the hub, or a path.
    source: str
    # A commit on the hub, or the hash of a file on disk.
    revision: str = "main"
    filename: str = ""
    download_bytes: int = 0
    quantization: str = ""
    alias: str = ""
    summary: str = ""


LIGHT = Model(
    slug="smollm2-360m",
    name="SmolLM2 360M",
    kind="safetensors",
    source="HuggingFaceTB/SmolLM2-360M-Instruct",
    revision="a10cc1512eabd3dde888204e902eca88bddb4951",
    download_bytes=725_784_078,
    quantization="Q8_0",
    alias="light",
    summary="the default; needs about 1 GB of memory",
)
LARGE = Model(
    slug="smollm2-1-7b",
    name="SmolLM2 1.7B",
    kind="safetensors",
    source="HuggingFaceTB/SmolLM2-1.7B-Instruct",
    revision="31b70e2e869a7173562077fd711b654946d38674",
    download_bytes=3_424_887_180,
    quantization="Q8_0",
    alias="large",
    summary="plays better, and slower; needs about 4 GB of memory",
)
TINY = Model(
    slug="smollm2-135m",
    name="SmolLM2 135M",
    kind="safetensors",
    source="HuggingFaceTB/SmolLM2-135M-Instruct",
    revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
    download_bytes=271_169_733,
    quantization="Q8_0",
    alias="tiny",
    summary="for tests; plays badly",
)
# Those that can be chosen to chat.
CATALOGUE = (LIGHT, LARGE, TINY)
VISION = Model(
    slug="smolvlm-256m",
    name="SmolVLM 256M",
    kind="vision",
    source="HuggingFaceTB/SmolVLM-256M-Instruct",
    revision="d039ab0d4b9311b617e8ffec1d06c8464364aeb3",
    download_bytes=516_612_753,
    quantization="Q8_0",
    alias="vision",
    summary="answers about pictures; does not chat",
)


def from_catalogue(name: str, models: tuple[Model, ...] = CATALOGUE) -> Model | None:
    wanted = name.lower()
    return next((m for m in models if wanted in (m.alias, m.slug, m.source.lower())), None)


def resolve(name: str) -> Model:
    """The model that an operator means. A hub name with no file in it comes back with no `filename`."""
    if model := from_catalogue(name, (*CATALOGUE, VISION)):
        return model
    try:
        path = Path(name).expanduser()
        if name and path.exists():
            return _from_file(path.resolve())
    except (OSError, RuntimeError) as error:
        raise SetupError(f"Cannot read {name}: {getattr(error, 'strerror', error)}.") from error
    hub = _HUB_NAME.fullmatch(name.removeprefix("https://huggingface.co/").replace("/blob/main/", "/"))
    if hub and not hub[1].endswith(".gguf"):
        return from_hub(hub[1], hub[2] or "")
    if name.lower().endswith(".gguf"):
        raise SetupError(f"There is no file at {name}.")
    aliases = ", ".join(model.alias for model in CATALOGUE)
    raise SetupError(
        f"No model is called {name!r}. Give {aliases}, the path of a .gguf file, or OWNER/REPO/FILE.gguf."
    )


def from_hub(repository: str, filename: str) -> Model:
    stem = Path(filename).stem
    mark = hashlib.sha256(f"{repository}/{filename}".encode()).hexdigest()[:6]
    return Model(f"{_slug(stem)}-{mark}", stem[:80], "hub_gguf", repository, filename=filename)


def _from_file(path: Path) -> Model:
    if path.is_dir():
        raise SetupError(f"{path} is a folder. Give the path of a .gguf file.")
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise SetupError(f"{path} is not a GGUF model.")
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return Model(_slug(path.stem), path.stem[:80], "file", str(path), revision=digest)


def _slug(stem: str) -> str:
    return "-".join(["local", *re.findall("[a-z0-9]+", stem.lower())])[:50].rstrip("-")


def size_in_words(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
