"""Our 18 traits, after Li et al. Each runs from 1 to 5, where 5 is most human."""

from dataclasses import dataclass

from judges.protocol import RatingSource

LOWEST, HIGHEST = 1, 5
NOT_MEASURED = "not measured"
# A highlight's trait, where the words and the voice show different feelings.
EMOTION_MISMATCH = "emotion_mismatch"

SOURCE_NAMES: dict[RatingSource, str] = {
    "players": "players' ratings",
    "imported": "an imported table",
    "model": "model-labelled",
    "proxy": "measured proxy",
}


@dataclass(frozen=True, slots=True)
class Trait:
    key: str
    name: str
    group: str
    # What a 1 and a 5 are like.
    low: str
    high: str
    applies_to_text: bool = True


def _spoken(key: str, name: str, group: str, low: str, high: str) -> Trait:
    return Trait(key, name, group, low, high, applies_to_text=False)


_MEANING, _PROSODY, _BODY = "Meaning and habits", "Prosody", "Physiology"
_ALL = (
    Trait("memory", "Memory", _MEANING, "forgets or repeats", "keeps track of what was said"),
    Trait("logic", "Coherence", _MEANING, "replies miss the point", "replies follow on"),
    _spoken("pronunciation", "Pronunciation", _MEANING, "misreads words", "says words as people do"),
    Trait("code_switching", "Code-switching", _MEANING, "one fixed register", "slips between registers"),
    Trait("imprecision", "Imprecision", _MEANING, "exact and complete", "hedges, rounds and trails off"),
    Trait("fillers", "Fillers", _MEANING, "none, or pasted in", "um, well and like come naturally"),
    Trait("implied_meaning", "Implied meaning", _MEANING, "takes all literally", "gets and makes hints"),
    _spoken("rhythm", "Rhythm", _PROSODY, "even as a clock", "speeds up, slows and pauses"),
    _spoken("intonation", "Intonation", _PROSODY, "flat or sing-song", "pitch follows the sense"),
    _spoken("stress", "Stress", _PROSODY, "all words alike", "leans on what matters"),
    _spoken("auxiliary_sounds", "Laughs and sighs", _PROSODY, "none, or canned", "come where they fit"),
    _spoken("breath", "Breath", _BODY, "never breathes", "breaths and mouth noise"),
    _spoken("unstable_pronunciation", "Unsteadiness", _BODY, "flawless", "slurs, wobbles and slips"),
    _spoken("accent", "Accent", _BODY, "from nowhere", "from somewhere"),
    Trait("sycophancy", "Own mind", "Persona", "agrees, thanks and flatters", "has views of its own"),
    Trait("written_style", "Casual style", "Persona", "reads like an essay", "talks like a person"),
    Trait("word_emotion", "Feeling in words", "Emotion", "blank or stock cheer", "feelings that fit"),
    _spoken("voice_emotion", "Feeling in voice", "Emotion", "blank or acted", "the voice feels the words"),
)  # fmt: skip
TRAITS = {trait.key: trait for trait in _ALL}


def traits_for(is_spoken: bool) -> list[Trait]:
    return [trait for trait in _ALL if is_spoken or trait.applies_to_text]
