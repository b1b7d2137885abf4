"""Finds the words and moments behind each trait's score. A note never quotes the witness."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from judges.exhibits import Speech
from judges.protocol import Highlight, TraitScore
from judges.traits.catalogue import EMOTION_MISMATCH, TRAITS
from judges.traits.cues import CUES
from judges.traits.measuring import Measured
from judges.traits.proxies import PROXIES

MIDDLING = 3
_MOST_A_TRAIT, _LEAST_WEIGHT = 2, 0.01

# Where no one phrase is at fault, the message that had most room to show the trait.
_LACKS = {
    "memory": "a message with little sign of what came before",
    "logic": "the reply that takes up least of what was said",
    "code_switching": "a message in one register throughout",
    "imprecision": "a message with little or no hedging",
    "fillers": "a message with few or no fillers",
    "implied_meaning": "a message that spells everything out",
    "sycophancy": "a message with no sign of a view of their own",
    "written_style": "their longest message, in written style",
    "word_emotion": "a message with little feeling in its words",
}
# The measure that places a trait in time, and what its lowest and highest moments are like.
_HEARD = {
    "rhythm": ("syllable_spread", "their most even run of syllables", "their most uneven pace"),
    "intonation": ("pitch_range", "their flattest pitch", "their widest swing of pitch"),
    "stress": ("peak_spread", "syllables that are all about as loud", "some syllables leant on"),
    "unstable_pronunciation": ("jitter", "their steadiest voice", "a waver in the voice"),
    "voice_emotion": ("effort_spread", "a voice that keeps one tone", "a voice that changes tone"),
}
# Semitones between a turn's 10th and 90th percentile of pitch.
_FLAT, _LIVELY = 3.5, 10
_DELIGHT, _DISTRESS = ("delight", "cheer", "laughter"), ("distress",)


def highlights(exhibit: Measured, scores: Sequence[TraitScore]) -> tuple[Highlight, ...]:
    """Heaviest first. Every trait that scores under 3, or counts towards a machine, has a negative one."""
    found = []
    for score in scores:
        if score.score is None:
            continue
        finder = _in_words if TRAITS[score.trait].applies_to_text else _in_sound
        # People score low on some traits too, so one may be weak and still count towards a person.
        is_weak = score.score < MIDDLING or score.contribution < 0
        for direction in [-1] * is_weak + [1] * (score.contribution > 0):
            places = list(dict.fromkeys(finder(exhibit, score.trait, direction)))[:_MOST_A_TRAIT]
            for place in places:
                weight = direction * max(direction * score.contribution / len(places), _LEAST_WEIGHT)
                found.append(replace(place, weight=round(weight, 3)))
    return (*sorted(found, key=lambda each: -abs(each.weight)), *_mismatches(exhibit))


def _in_words(exhibit: Measured, trait: str, direction: int) -> Iterator[Highlight]:
    cued = list(_cued(exhibit, trait, direction))
    if not cued and direction < 0:
        turn = _most_lacking(exhibit, trait)
        words = exhibit.wording.messages[turn]
        cued = [Highlight(turn, words[0].start, words[-1].end, 0, trait, _LACKS[trait])]
    for place in cued:
        if isinstance(exhibit.exhibit, Speech):
            # A transcript has no times, so the whole turn stands for its words.
            yield _whole_turn(exhibit, place.turn, trait, place.note.replace("message", "turn"))
        else:
            yield place


def _cued(exhibit: Measured, trait: str, direction: int) -> Iterator[Highlight]:
    for name, turn, start, end in sorted(exhibit.wording.found, key=lambda each: each.start - each.end):
        if name == "repeats" and (trait, direction) == ("memory", -1):
            yield Highlight(turn, start, end, 0, trait, "words that they had used before")
        elif (cue := CUES.get(name)) and (cue.trait, cue.direction) == (trait, direction):
            yield Highlight(turn, start, end, 0, trait, cue.note)


def _most_lacking(exhibit: Measured, trait: str) -> int:
    wording = exhibit.wording
    lifted = {each.turn for each in wording.found if PROXIES.get(trait, {}).get(each.name, 0) > 0}
    if trait == "logic":
        lifted = {turn for turn, takes_up in enumerate(wording.takes_up) if takes_up is not False}
    said = [turn for turn, words in enumerate(wording.messages) if words]
    return max(
        said, key=lambda turn: (turn not in lifted or trait == "written_style", len(wording.messages[turn]))
    )


def _in_sound(exhibit: Measured, trait: str, direction: int) -> Iterator[Highlight]:
    voices = list(enumerate(exhibit.voices))
    if trait == "breath" and direction > 0:
        for turn, voice in voices:
            yield from (Highlight(turn, *span, 0, trait, "what may be a breath") for span in voice.breaths)
        return
    name, lowest, highest = _HEARD.get(trait, ("", "", ""))
    moments = [
        (direction * measures[name], turn, span)
        for turn, voice in voices
        for span, measures in voice.moments
        if name in measures
    ]
    if moments:
        _, turn, span = max(moments)
        yield Highlight(turn, *span, 0, trait, highest if direction > 0 else lowest)
    elif direction < 0:
        turn, _ = max(voices, key=lambda each: each[1].voiced_seconds / (len(each[1].breaths) + 1))
        note = "a turn with few or no breaths heard" if trait == "breath" else "a long turn to hear it in"
        yield _whole_turn(exhibit, turn, trait, note)


def _whole_turn(exhibit: Measured, turn: int, trait: str, note: str) -> Highlight:
    return Highlight(turn, 0, math.floor(100 * exhibit.voices[turn].seconds) / 100, 0, trait, note)


def _mismatches(exhibit: Measured) -> Iterator[Highlight]:
    """Crude: a list of words against the range of pitch. It misses irony and negation, and weighs nothing."""
    for turn, voice in enumerate(exhibit.voices):
        if (pitch_range := voice.measures.get("pitch_range")) is None:
            continue
        names = {each.name for each in exhibit.wording.found if each.turn == turn}
        is_glad, is_sad = (not names.isdisjoint(kind) for kind in (_DELIGHT, _DISTRESS))
        if is_glad and not is_sad and pitch_range < _FLAT:
            yield _whole_turn(exhibit, turn, EMOTION_MISMATCH, "glad words in a flat voice, by a rough check")
        elif is_sad and not is_glad and pitch_range > _LIVELY:
            yield _whole_turn(
                exhibit, turn, EMOTION_MISMATCH, "unhappy words in a lively voice, by a rough check"
            )
