"""An audio file to speech as a player would hear it: turns of B's, each through the site's pipeline."""

from collections.abc import Iterator

from judges.exhibits import Speech, Turn
from judges.files.errors import NothingToJudge
from turinggame.core.audio import pipeline
from turinggame.core.audio.decoding import decode
from turinggame.core.audio.sound import MOST_TURN_SECONDS, RATE, Pcm
from turinggame.core.errors import Invalid

MOST_SECONDS = 600

# In samples. A long recording is cut at the quietest frame in the stretch before a turn would be too long.
_TURN, _SEARCHED, _FRAME = MOST_TURN_SECONDS * RATE, 5 * RATE, RATE // 10


def speech_in(data: bytes, name: str) -> Speech:
    """Raises Invalid, or Conflict where the voice extra is not installed."""
    turns = []
    for piece in _pieces(decode(data, name, MOST_SECONDS)):
        try:
            turns.append(Turn("B", decode(pipeline.prepare(piece).mp3)))
        except Invalid as error:
            if error.code != "silence":
                raise
    if not turns:
        raise NothingToJudge("No speech was heard in the file, only silence or steady noise.")
    return Speech(tuple(turns))


def _pieces(pcm: Pcm) -> Iterator[Pcm]:
    import numpy as np

    samples = np.frombuffer(pcm, "<i2")
    while len(samples) > _TURN:
        # Early enough that what is left is no scrap.
        start = min(_TURN, len(samples) - _SEARCHED) - _SEARCHED
        levels = samples[start : start + _SEARCHED].reshape(-1, _FRAME).std(axis=1)
        cut = start + int(levels.argmin()) * _FRAME + _FRAME // 2
        yield samples[:cut].tobytes()
        samples = samples[cut:]
    yield samples.tobytes()
