"""Takes an exhibit's measures, and says which traits it shows and whether it can be judged at all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from judges.exhibits import Speech
from judges.ngram import model as ngram
from judges.ngram.judge import SHIPPED_WEIGHTS as NGRAM_WEIGHTS
from judges.ngram.words import words_of
from judges.protocol import Abstention
from judges.traits import acoustics, wording
from judges.traits.catalogue import TRAITS
from judges.traits.ordinal import Floats, Mask
from turinggame.core.transcript import Transcript

MEASURES = (*wording.NAMES, *acoustics.NAMES)
IS_OF_WORDS = np.isin(MEASURES, wording.NAMES)
IS_WORDED = np.array([trait.applies_to_text for trait in TRAITS.values()])
_FEWEST_WORDS, _LEAST_VOICED_SECONDS, _LEAST_KNOWN_SHARE = 3, 0.5, 0.45
_MOST_TURNS = 60
# A measure without which there is nothing to rate: a second message, or something said to reply to.
_NEEDS = {"memory": "repeats", "logic": "uptake", "implied_meaning": "uptake"}


@dataclass(frozen=True)
class Measured:
    exhibit: Transcript | Speech
    wording: wording.Wording
    # One for each of B's turns, and none for text.
    voices: list[acoustics.Voice]

    @property
    def words(self) -> list[str]:
        return [word.bare for message in self.wording.messages for word in message]

    @property
    def voiced_seconds(self) -> float:
        return sum(voice.voiced_seconds for voice in self.voices)

    @property
    def is_ratable(self) -> Mask:
        has_words = len(self.words) >= _FEWEST_WORDS
        is_shown = [key not in _NEEDS or _NEEDS[key] in self.wording.measures for key in TRAITS]
        return np.where(IS_WORDED, has_words, self.voiced_seconds > 0) & is_shown

    @property
    def measures(self) -> Floats:
        taken = dict(self.wording.measures)
        for name in acoustics.NAMES:
            if voices := [voice for voice in self.voices if name in voice.measures]:
                lengths = [voice.voiced_seconds for voice in voices]
                taken[name] = np.average([voice.measures[name] for voice in voices], weights=lengths)
        return np.array([taken.get(name, np.nan) for name in MEASURES])


def measured(exhibit: Transcript | Speech) -> Measured:
    if isinstance(exhibit, Transcript):
        return Measured(exhibit, wording.measure(exhibit), [])
    exhibit = Speech(exhibit.turns[:_MOST_TURNS])
    voices = [acoustics.measure(turn.sound) for turn in exhibit.spoken_by("B")]
    return Measured(exhibit, wording.measure(exhibit.transcript), voices)


def abstention(exhibit: Measured) -> Abstention | None:
    shown = exhibit.exhibit
    said = (shown.transcript if isinstance(shown, Speech) else shown).said_by("B")
    if not _is_english(exhibit.words):
        return Abstention("Too little of what they said is English, the only language this judge knows.")
    if isinstance(shown, Speech):
        if not exhibit.voiced_seconds:
            return Abstention("No speech of theirs was heard, or too little to judge.")
        is_enough = exhibit.voiced_seconds >= _LEAST_VOICED_SECONDS
    elif not any(text.strip() for text in said):
        return Abstention("They said nothing, so there is nothing to judge.")
    else:
        is_enough = len(exhibit.words) >= _FEWEST_WORDS
    return None if is_enough else Abstention("They said too little to judge.")


def _is_english(said: Sequence[str]) -> bool:
    words, english = words_of(said), _english()
    known = sum(len(word.bare) for word in words if word.bare in english)
    return known >= _LEAST_KNOWN_SHARE * sum(len(word.typed) for word in words)


@cache
def _english() -> frozenset[str]:
    return ngram.Model.load(NGRAM_WEIGHTS).known
