"""Made-up exhibits, to warm a judge up or to try one out. No verdict on them is kept."""

import io
import math
from array import array

from judges.exhibits import Answered, Exhibit, Speech, Turn
from turinggame.core.answers import COLOR, CONVERSATION, SPEECH, Stimulus
from turinggame.core.audio.sound import RATE, Pcm
from turinggame.core.transcript import Message, Transcript

_QUESTION = "What did you have for breakfast?"
_ANSWER = "I had some toast and a cup of tea, and then I walked to the station in the rain."


def of(challenge: str) -> Exhibit:
    """For a conversation, speech or a colour."""
    if challenge == CONVERSATION.name:
        return Transcript((Message("A", _QUESTION), Message("B", _ANSWER)))
    if challenge == SPEECH.name:
        return Speech((Turn("B", _hum(), _ANSWER),))
    return Answered(COLOR, Stimulus("orange.jpg", _orange_picture), "orange")


def _hum(seconds: int = 4) -> Pcm:
    """A buzz at a voice's pitch, which swells four times a second as syllables do."""
    period = [sum(math.sin(math.tau * k * at / 160) / k for k in range(1, 12)) for at in range(160)]
    swells = (math.sin(math.tau * 2 * at / RATE) ** 2 for at in range(seconds * RATE))
    return array("h", (int(4000 * swell * period[at % 160]) for at, swell in enumerate(swells))).tobytes()


def _orange_picture() -> bytes:
    from PIL import Image

    jpeg = io.BytesIO()
    Image.new("RGB", (256, 256), "orange").save(jpeg, "JPEG")
    return jpeg.getvalue()
