"""The public speech, people's and machines' alike, as the site's pipeline gives it to a judge."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path, PurePosixPath

from judges.exhibits import Speech, Turn
from judges.learning import Example
from judges.splits import stable_fraction
from judges.voice.caching import cached
from turinggame.core.audio import pipeline
from turinggame.core.audio.decoding import decode
from turinggame.core.audio.sound import MOST_TURN_SECONDS, RATE, Pcm
from turinggame.core.errors import Invalid, SetupError

PEOPLE = ("speech-ami", "speech-librispeech", "speech-picovoice")
ENGINES = ("tts-cartesia-elevenlabs", "tts-edge", "tts-podcastfy", "tts-tortoise")
PAIRS = ("pairs-e1tts", "pairs-mobilespeech", "pairs-vocos")
FOLDERS = (*PEOPLE, *ENGINES, *PAIRS, "people-yourtts")

# Rises when the pipeline, or the way in which clips are cut, changes what is heard.
_CACHE_VERSION = "1"
_PIECE_SECONDS, _MOST_PIECES = 8, 12
_SHORTEST_STRETCH, _SHORTEST_PIECE = 0.8, 2
# The LibriSpeech reader of each of MobileSpeech's sentences, from the first. Its page names none, so
# these are model-labelled, from the book that each sentence is in.
_MOBILESPEECH_READERS = (
    "2830 8555 6829 8455 7127 7176 7176 61 61 237 237 237 2094 1188 1284 1284 2094 121 7729 1320 1320 1320"
    " 260 1089 1089 3570 1580 4446 2830 8463 3575 7021 1995 908 8463"
)

Spans = tuple[tuple[float, float], ...]
Row = dict[str, str]


@dataclass(frozen=True)
class Recording:
    """One clip, which is not read until it is asked for."""

    key: str
    corpus: str
    # The engine that made it, or the collection that a person's recording is from.
    system: str
    # Whose voice it is, or imitates, by the same name in every corpus. Unnamed voices count as one.
    speaker: str
    human: bool
    raw: Callable[[], Pcm]
    # Changes when `raw` would, and costs less.
    content: Callable[[], bytes]
    words: str | None = None
    language: str = "en"

    def heard(self) -> Pcm:
        """Through the pipeline, in a room of its own. Empty where the pipeline finds no speech."""
        mp3 = cached("heard", (_CACHE_VERSION, self.key, self.content()), self._prepared)
        return mp3 and decode(mp3)

    def _prepared(self) -> bytes:
        try:
            return pipeline.prepare(self.raw(), int(stable_fraction("room", self.key) * 2**48)).mp3
        except Invalid as error:
            if error.code != "silence":
                raise
            return b""


def examples(data: Path) -> list[Example]:
    """The English recordings, each as one turn of B's. `source` is the folder."""
    return [
        Example(Speech((Turn("B", sound, each.words),)), each.human, each.speaker, each.corpus)
        for each in recordings(data)
        if each.language == "en" and (sound := each.heard())
    ]


def recordings(data: Path, folders: tuple[str, ...] = FOLDERS) -> list[Recording]:
    return [each for name in folders for row in _rows(data / name) for each in _of_row(data / name, row)]


def meeting_turns(folder: Path, stem: str) -> list[tuple[str, float, float]]:
    """Who speaks in one of AMI's excerpts, from when and until when."""
    files = sorted(folder.rglob("*.rttm"))
    lines = [line.split() for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    # One excerpt's name is spelt two ways.
    named = [line for line in lines if line and line[1].replace("ñ", "n") == stem.replace("ñ", "n")]
    return [(line[7], float(line[3]), float(line[3]) + float(line[4])) for line in named]


def excerpt(path: Path, spans: Spans) -> Pcm:
    pcm = _decoded(path)
    return b"".join(pcm[2 * int(start * RATE) : 2 * int(end * RATE)] for start, end in spans)


@lru_cache(maxsize=1)
def _decoded(path: Path) -> Pcm:
    return decode(_read(path), path.name)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error


def _rows(folder: Path) -> list[Row]:
    path = folder / "labels.tsv"
    try:
        lines = _read(path).decode("utf-8-sig").splitlines()
    except UnicodeError as error:
        raise SetupError(f"Cannot read {path}: it is not UTF-8.") from error
    rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))
    if not rows:
        raise SetupError(f"{path} lists no clips.")
    for number, row in enumerate(rows, 2):
        if lacking := {"path", "label", "source", "speaker", "seconds", "transcript"} - row.keys():
            raise SetupError(f"{path} has no column called {min(lacking)}. Give it with tabs and no quotes.")
        if row["label"] not in ("human", "machine") or not row["seconds"].replace(".", "", 1).isdecimal():
            raise SetupError(f"Line {number} of {path} needs a label of human or machine, and its seconds.")
    # These are probably readers that other folders hold, and nothing says which.
    return [row for row in rows if row["source"] != "e1tts-hard-prompt"]


def _of_row(folder: Path, row: Row) -> Iterator[Recording]:
    path, seconds = folder / row["path"], float(row["seconds"])
    pieces = list(_pieces(folder, row))
    is_whole = len(pieces) == 1 and seconds <= MOST_TURN_SECONDS
    is_portuguese = row["source"] == "mls-portuguese" or row["speaker"].startswith("PT-")
    for speaker, spans in pieces:
        yield Recording(
            key=f"{folder.name}/{row['path']}@{spans}",
            corpus=folder.name,
            system=row["source"],
            speaker=speaker,
            human=row["label"] == "human",
            raw=partial(excerpt, path, spans),
            content=partial(_read, path),
            words=row["transcript"] if is_whole and row["transcript"] else None,
            language="pt" if is_portuguese else "en",
        )


def _pieces(folder: Path, row: Row) -> Iterator[tuple[str, Spans]]:
    if folder.name == "speech-ami":
        yield from _solos(meeting_turns(folder, PurePosixPath(row["path"]).stem))
    elif folder.name == "tts-podcastfy":
        seconds = float(row["seconds"])
        count = min(_MOST_PIECES, int(seconds // _PIECE_SECONDS))
        for start in (int(seconds * number / count) for number in range(count)):
            yield _speaker(folder.name, row), ((start, start + _PIECE_SECONDS),)
    else:
        yield _speaker(folder.name, row), ((0, MOST_TURN_SECONDS),)


def _solos(turns: list[tuple[str, float, float]]) -> Iterator[tuple[str, Spans]]:
    """What each speaker says while the others are quiet, gathered into clips."""
    edges = sorted({edge for _, *span in turns for edge in span})
    alone: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for start, end in pairwise(edges):
        speaking = {speaker for speaker, began, ended in turns if began <= start and end <= ended}
        if len(speaking) == 1 and end - start >= _SHORTEST_STRETCH:
            count = max(1, round((end - start) / _PIECE_SECONDS))
            cuts = [round(start + (end - start) * number / count, 2) for number in range(count + 1)]
            alone[speaking.pop()] += pairwise(cuts)
    for speaker, stretches in alone.items():
        piece: Spans = ()
        for stretch in stretches:
            piece += (stretch,)
            seconds = sum(end - start for start, end in piece)
            if seconds >= (_SHORTEST_PIECE if stretch == stretches[-1] else _PIECE_SECONDS / 2):
                yield f"ami-{speaker}", piece
                piece = ()


def _speaker(corpus: str, row: Row) -> str:
    named = row["speaker"]
    if corpus == "pairs-mobilespeech":
        named = _MOBILESPEECH_READERS.split()[int(PurePosixPath(row["path"]).parent.name) - 1]
    if named.isdigit():
        return f"librivox-{named}"
    return row["source"] if named in ("", "two hosts") else named
