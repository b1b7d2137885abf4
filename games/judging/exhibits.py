"""What an AI judge is handed of a witness, in a round or in a recorded item."""

from games.live.exhibits import of_seat
from games.recorded import pool
from games.recorded.decks import DECKS
from games.recorded.models import Item, Side
from games.recorded.speech import items, matching
from judges.exhibits import Answered, Exhibit, Speech, Turn
from turinggame.core import recordings
from turinggame.core.answers import CONVERSATION, SPEECH, SPOKEN
from turinggame.core.audio import decoding
from turinggame.core.audio.sound import RATE, Span
from turinggame.core.transcript import Message, Transcript

__all__ = ["challenge_of_deck", "of_seat", "of_side"]


def challenge_of_deck(deck: str) -> str:
    """No judge takes the pointer deck, since a hand moves nothing like the eyes that they know."""
    return SPEECH.name if deck in SPOKEN else deck


def of_side(side: Side) -> Exhibit | None:
    """The whole item in the form that players get, with this side as speaker B. None once it is erased."""
    item = side.item
    if item.answer is None:
        return None
    if item.deck in SPOKEN:
        return _speech(item, side.speaker)
    challenge = DECKS[item.deck]
    answer = challenge.read(item.answer)
    if challenge is CONVERSATION:
        shown = challenge.shown(answer, challenge.size(answer))
        return Transcript(
            tuple(Message("B" if each["speaker"] == side.speaker else "A", each["text"]) for each in shown)
        )
    assert item.stimulus is not None
    return Answered(challenge, pool.stimulus_value(item.stimulus), answer)


def _speech(item: Item, witness: str) -> Speech | None:
    clip = items.clip_of(item)
    if clip is None:
        return None
    sound, recording = decoding.decode(clip.mp3), recordings.read(item.answer)
    # A round's words were heard in its sound. A pack's are typed, and a synthetic voice's are its script.
    has_captions = item.round_id is not None and not recording.is_scripted
    return Speech(
        tuple(
            Turn(
                "B" if turn.speaker == witness else "A",
                sound[2 * round(turn.start * RATE) : 2 * round(turn.end * RATE)],
                _words_in(turn, recording) if has_captions else None,
            )
            for turn in matching.turns_of(recording.spans)
        )
    )


def _words_in(turn: Span, recording: recordings.Recording) -> str | None:
    said = zip(recording.spans, recording.words, strict=True)
    return " ".join(words for span, words in said if words and turn.start <= span.start < turn.end) or None
