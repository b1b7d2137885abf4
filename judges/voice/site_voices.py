"""The site's own Piper voices, each saying other lines that the site's local model wrote."""

import json
import multiprocessing
import random
from concurrent.futures import ProcessPoolExecutor
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from judges.splits import stable_fraction
from judges.voice import models
from judges.voice.caching import cached
from judges.voice.corpora import Recording
from turinggame.core.audio.sound import Pcm
from turinggame.core.models.catalogue import Model
from turinggame.core.speech.catalogue import VOICES, voice_name

if TYPE_CHECKING:
    from turinggame.core.speech.piper import Voice

CORPUS = "piper"

_CHATS = Path(__file__).parents[1] / "training" / "chats" / "smollm2-360m.jsonl"
_LINES_A_VOICE, _FEWEST_LETTERS, _MOST_LETTERS = 20, 55, 90
_BRIEF_LETTERS = range(10, 30)
# Tortoise's examples hold the same reader.
_SPEAKERS = {"ljspeech": "lj"}


def recordings() -> list[Recording]:
    return _read_aloud(_lines(), "")


def brief_recordings() -> list[Recording]:
    """A voice says a few words differently from the end of a sentence."""
    chats = map(json.loads, _CHATS.read_text(encoding="utf-8").splitlines())
    lines = {message for chat in chats for message in chat["messages"][1:] if len(message) in _BRIEF_LETTERS}
    return _read_aloud(sorted(lines, key=lambda line: stable_fraction("brief", line)), "brief ")


def _read_aloud(script: list[str], kind: str) -> list[Recording]:
    lines, found = iter(script), []
    for voice in VOICES:
        name = voice_name(voice)
        for number in range(_LINES_A_VOICE):
            line = next(lines)
            found.append(
                Recording(
                    key=f"{CORPUS}/{name}/{kind}{number}",
                    corpus=CORPUS,
                    system=f"piper-{name}",
                    speaker=_SPEAKERS.get(name, f"piper-{name}"),
                    human=False,
                    raw=partial(_spoken, voice, line),
                    content=f"{voice.revision}/{line}".encode,
                    words=line,
                )
            )
    return found


def _lines() -> list[str]:
    lines = []
    for chat in _CHATS.read_text(encoding="utf-8").splitlines():
        line = ""
        for message in json.loads(chat)["messages"][1:]:
            if len(line) < _FEWEST_LETTERS:
                line += message + (" " if message.endswith((".", "?", "!")) else ". ")
        if _FEWEST_LETTERS <= len(line) <= _MOST_LETTERS:
            lines.append(line.strip())
    return list(dict.fromkeys(lines))


def _spoken(voice: Model, line: str) -> Pcm:
    """Piper never says a line the same way twice, so what it said is kept."""

    def speak() -> Pcm:
        return _speaker().submit(_say, models.on_disk(voice), line).result()

    return cached("spoken", (voice.slug, voice.revision, line), speak)


@cache
def _speaker() -> ProcessPoolExecutor:
    """Piper is GPL, and stays in a process of its own."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def _say(folder: Path, line: str) -> Pcm:
    # Over the range of pace and pitch that rounds draw from.
    between = random.Random(line).uniform
    return _voice(folder).say(line, speed=between(1, 1.12), pitch=between(0.94, 1.06))


@lru_cache(maxsize=1)
def _voice(folder: Path) -> "Voice":
    from turinggame.core.speech.piper import Voice

    return Voice(folder)
