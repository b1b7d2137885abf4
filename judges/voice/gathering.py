"""Turns the recordings, as they are, in noisy rooms and cut short, into rows of features."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from judges.exhibits import Speech, Turn
from judges.splits import stable_fraction
from judges.voice import corpora, rooms, site_voices
from judges.voice.brevity import in_brief
from judges.voice.caching import cached
from judges.voice.corpora import ENGINES, PEOPLE, Recording
from judges.voice.encoder import Encoder
from judges.voice.features import features
from judges.voice.folds import Clips
from judges.voice.head import Numbers
from judges.voice.windows import levels_of
from turinggame.core.audio.sound import BYTES_A_SECOND, Pcm, seconds_of

# Rises when a recording would get another row.
_CACHE_VERSION = "1"
SECONDS_HEARD = 8
# Of each kind in each corpus.
_MOST_CLEAN, _MOST_IN_MADE_UP_ROOMS, _MOST_IN_REAL_ROOMS = 200, 10, 12
_MOST_IN_BRIEF = 60
_SHORTCUTS = 7


def gather(data: Path, encoder: Encoder, progress: Callable[[str], None]) -> tuple[Clips, Numbers]:
    """The clips, and for each what the control sees. Those with too little speech are left out."""
    wanted, rows = list(_in_rooms(data)), []
    for number, (heard, _, _) in enumerate(wanted):
        if number % 100 == 0:
            progress(f"Listening to clip {number + 1} of {len(wanted)}.")
        inputs = (_CACHE_VERSION, encoder.name, heard.key, heard.content())
        rows.append(np.frombuffer(cached("rows", inputs, partial(_row, heard, encoder)), np.float32))
    labels = [(each.human, key, each.corpus, each.speaker, room) for each, key, room in wanted]
    shortcuts, vectors = np.hsplit(np.array(rows), [_SHORTCUTS])
    is_spoken = ~np.isnan(vectors[:, 0])
    return Clips(vectors, *map(np.array, zip(*labels, strict=True))).where(is_spoken), shortcuts[is_spoken]


def _in_rooms(data: Path) -> Iterator[tuple[Recording, str, str]]:
    clean = _some([each for each in corpora.recordings(data) if each.language == "en"], _MOST_CLEAN)
    clean += site_voices.recordings()
    for each in clean:
        yield each, each.key, "clean"
    for each in _some([each for each in clean if each.corpus in PEOPLE + ENGINES], _MOST_IN_REAL_ROOMS):
        yield rooms.in_real_room(each, data), each.key, "real"
    for each in _some(clean, _MOST_IN_MADE_UP_ROOMS):
        yield rooms.in_made_up_room(each), each.key, "made-up"
    for each in _some([each for each in clean if each.corpus != site_voices.CORPUS], _MOST_IN_BRIEF):
        yield in_brief(each), each.key, "brief"
    for each in site_voices.brief_recordings():
        yield each, each.key, "brief"


def _some(recordings: Sequence[Recording], most: int) -> list[Recording]:
    groups = defaultdict(list)
    for each in sorted(recordings, key=lambda each: stable_fraction("chosen", each.key)):
        groups[each.corpus, each.human].append(each)
    return [each for group in groups.values() for each in group[:most]]


def _row(recording: Recording, encoder: Encoder) -> bytes:
    row = np.full(_SHORTCUTS + encoder.size, np.nan, np.float32)
    pcm = recording.heard()[: SECONDS_HEARD * BYTES_A_SECOND]
    if (vector := features(Speech((Turn("B", pcm),)), encoder, is_public=True)) is not None:
        row[:] = [*_shortcuts(pcm), *vector]
    return row.tobytes()


def _shortcuts(pcm: Pcm) -> list[float]:
    """Duration, level and silence."""
    levels = levels_of(pcm)
    is_loud = levels > levels.max() - 25
    mean = 10 * np.log10(np.mean(10 ** (levels / 10)))
    edges = is_loud.argmax(), is_loud[::-1].argmax()
    return list(
        map(float, (seconds_of(pcm), mean, levels.max(), np.percentile(levels, 5), is_loud.mean(), *edges))
    )
