"""A file to an exhibit. Its kind is told from its content, never from its name."""

import json
import re
from pathlib import Path
from typing import Any

from judges.benchmark.reading.text import as_json, as_text, check_size
from judges.exhibits import Exhibit
from judges.files import answers, sound, transcripts
from turinggame.core.audio import containers
from turinggame.core.errors import Invalid

MOST_JSON_BYTES, MOST_AUDIO_BYTES = 2 * 2**20, 128 * 2**20

_NAME = "The file"
_NEITHER = (
    f"{_NAME} is neither audio (WAV, FLAC, MP3, Ogg, WebM or MP4) nor JSON. A transcript looks like"
    f" {transcripts.FORM}."
)


def read(path: Path) -> Exhibit:
    """Raises Invalid, which is NothingToJudge where the file itself is in order."""
    data = _content(path)
    if _is_audio(data):
        return sound.speech_in(data, _NAME)
    document = _document(as_text(data, _NAME))
    if isinstance(document, dict):
        document = transcripts.fields_of(document)
        if "messages" not in document and document.keys() & {"task", "answer"}:
            return answers.answer_in(document, path.parent)
    return transcripts.transcript_in(document)


def _content(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise Invalid("That is a folder. Name the files in it, as in FOLDER/*.json.")
        with path.open("rb") as file:
            data = file.read(MOST_JSON_BYTES + 1)
            if not _is_audio(data):
                _check_is_json(data)
                return data
            # A pipe has no size, and so is measured by reading.
            if path.stat().st_size <= MOST_AUDIO_BYTES:
                data += file.read(MOST_AUDIO_BYTES + 1 - len(data))
                if len(data) <= MOST_AUDIO_BYTES:
                    return data
    except OSError as error:
        raise Invalid(f"Cannot read the file: {error.strerror}.") from None
    raise Invalid(f"{_NAME} is over the limit of {MOST_AUDIO_BYTES // 2**20} MiB for audio.", "too_large")


def _is_audio(data: bytes) -> bool:
    # A tag with a cover picture may be longer than what has been read so far.
    return data.startswith(b"ID3") or containers.find(data[:12])[0] is not None


def _check_is_json(data: bytes) -> None:
    text = data.decode(json.detect_encoding(data), errors="replace").lstrip("\ufeff \t\r\n")
    if text and not text.startswith(("{", "[", "```", "//", "/*")):
        raise Invalid(_NEITHER, "unknown_kind")
    check_size(data, MOST_JSON_BYTES, _NAME)


def _document(text: str) -> Any:
    # As it is copied from a chatbot or a README. The line feeds stay, so an error names the right line.
    text = re.sub(r"```\w*", "", text.rstrip().removesuffix("```"), count=1) if _is_fenced(text) else text
    try:
        return as_json(text, _NAME, object_pairs_hook=_without_repeats)
    except Invalid as error:
        lines = [line for line in text.split("\n") if line.strip()]
        if len(lines) < 2 or not all(line.lstrip()[0] + line.rstrip()[-1] == "{}" for line in lines):
            raise
        # JSON Lines, with a message on each.
        try:
            return as_json(f"[{','.join(lines)}]", _NAME, object_pairs_hook=_without_repeats)
        except Invalid:
            raise error from None


def _is_fenced(text: str) -> bool:
    return text.lstrip().startswith("```")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The last would win in silence, and half of a chat be lost."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in ("messages", "speaker", "text", "answer") and fields.get(key, value) != value:
            raise Invalid(f'{_NAME} gives "{key}" twice in one object, so which is meant is unclear.')
        fields[key] = value
    return fields
