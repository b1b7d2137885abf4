"""The speech models that can be named: our own picks, or a CTranslate2 Whisper on the hub or on disk."""

import hashlib
import re
from pathlib import Path

from turinggame.core.errors import SetupError
from turinggame.core.models.catalogue import Model, from_catalogue

PREFIX = "whisper:"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
# Without its tokenizer, faster-whisper would ask the hub for one.
CT2_FILES = ("model.bin", "config.json", "tokenizer.json")


def _whisper(size: str, revision: str, download_bytes: int, summary: str) -> Model:
    slug = f"whisper-{size}"
    return Model(
        slug,
        f"Whisper {size}",
        "whisper",
        f"openai/{slug}",
        revision,
        "",
        download_bytes,
        "int8",
        slug,
        summary,
    )


def _voice(name: str, kind: str) -> Model:
    return Model(
        slug=f"voice-{name}",
        name=f"Piper {name}",
        kind="voice",
        source="rhasspy/piper-voices",
        revision="787e2bde51f316fdd6727dbe37b765f37c766413",
        filename=f"en/en_US/{name}/medium/en_US-{name}-medium.onnx",
        download_bytes=63_536_345,
        alias=f"voice-{name}",
        summary=f"speaks, as a {kind}",
    )


BASE = _whisper("base", "e37978b90ca9030d5170a5c07aadb050351a65bb", 292_890_192, "hears speech; the default")
SMALL = _whisper("small", "973afd24965f72e36ca33b3055d56a652f456b4d", 969_481_381, "hears better, and slower")
TINY = _whisper("tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af", 153_547_868, "for tests; hears worse")
WHISPERS = (BASE, SMALL, TINY)
WOMEN = ("ljspeech", "kristin")
VOICES = tuple(
    _voice(name, "woman" if name in WOMEN else "man") for name in ("john", *WOMEN, "bryce", "norman")
)


def _encoder(whole: Model, download_bytes: int) -> Model:
    slug, summary = f"encoder-{whole.slug}", "for the voice judge; only its first blocks are kept"
    name = f"{whole.name} encoder"
    return Model(slug, name, "encoder", whole.source, whole.revision, "", download_bytes, "", slug, summary)


ENCODER_BLOCKS = 2
_WAV2VEC2 = Model(
    "wav2vec2-base",
    "wav2vec 2.0 base",
    "encoder",
    "facebook/wav2vec2-base-960h",
    "22aad52d435eb6dbaf354bdad9b0da84ce7d6156",
)
ENCODERS = (_encoder(_WAV2VEC2, 377_607_901), _encoder(TINY, 151_061_672))


def voice_name(voice: Model) -> str:
    return voice.slug.removeprefix("voice-")


def resolve(name: str) -> Model | None:
    """The speech model that an operator means, or None where the name is not one of speech's."""
    if not name.lower().startswith(PREFIX):
        return from_catalogue(name, WHISPERS) or next(
            (m for m in (*VOICES, *ENCODERS) if m.alias == name.lower()), None
        )
    given = name[len(PREFIX) :]
    if model := from_catalogue(given, WHISPERS):
        return model
    try:
        if given and (path := Path(given).expanduser()).exists():
            return _from_folder(path.resolve())
    except (OSError, RuntimeError) as error:
        raise SetupError(f"Cannot read {given}: {getattr(error, 'strerror', error)}.") from error
    if _HUB_NAME.fullmatch(repository := given.removeprefix("https://huggingface.co/").rstrip("/")):
        return Model(_slug(repository), repository.partition("/")[2][:80], "hub_ct2", repository)
    raise SetupError(f"There is no folder at {given!r}. Give {PREFIX}FOLDER or {PREFIX}OWNER/REPO.")


def _from_folder(path: Path) -> Model:
    if lacking := [name for name in CT2_FILES if not (path / name).is_file()]:
        raise SetupError(f"{path} is not a CTranslate2 model's folder: it has no {lacking[0]}.")
    return Model(_slug(str(path)), path.name[:80], "file", str(path))


def _slug(source: str) -> str:
    return f"whisper-{hashlib.sha256(source.encode(errors='replace')).hexdigest()[:12]}"
