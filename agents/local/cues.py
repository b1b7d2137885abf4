"""Chooses the first words of a reply. A small model that starts well mostly goes on well."""

import random
import re
from dataclasses import asdict, dataclass
from itertools import cycle, takewhile

from agents.local.recipe import Cue, Recipe
from agents.persona import Persona
from turinggame.core.normalising import normalise
from turinggame.core.transcript import Transcript

_SPELLINGS = {
    **{"u": "you", "ya": "you", "r": "are", "ur": "your", "whats": "what's", "im": "i'm", "youre": "you're"},
    **{"wbu": "what about you", "hbu": "what about you", "wyd": "what are you doing", "pls": "please"},
    **dict.fromkeys(["favourite", "fav", "fave"], "favorite"),
    **{"colour": "color", "film": "movie", "hows": "how's"},
}
_WORD = re.compile(r"[a-z']+")
_TURNED_BACK = re.compile(r"(?:(?:what|how) about|\band|[,.!]|^) ?(?:you|yours|yourself)\W*$")
_OWN_NAME = re.compile(
    r"(?:my name is|my name's|call me|name's) ([a-z]{2,15})\b"
    r"|i'm ([a-z]{2,15}),? (?:btw|by the way|nice to meet|what's your name)"
    r"|^(?:hi|hey|hello|hiya|evening|morning)\W+(?:there\W+)?"
    r"(?:i'm|it's|this is) ([a-z]{2,15})(?<!ing)(?<!ed)(?:[.,!]|$)"
    r"|^(?:\w+, )?(?!(?:same|not|new|over|in|out|still|cold|hot|good|fine)\b)([a-z]{2,15})(?<!ing) here\b"
)


@dataclass(frozen=True, slots=True)
class Start:
    words: str
    brief: bool
    temperature: float


def starts_for(
    recipe: Recipe, persona: Persona, transcript: Transcript, chance: random.Random
) -> list[Start]:
    """A way to begin for each attempt."""
    facts = asdict(persona) | {"them": their_name(transcript)}
    said = transcript.said_by("B")

    def in_order(options: list[str], brief: bool, temperatures: list[float]) -> list[Start]:
        words = [option.format_map(facts) for option in chance.sample(options, len(options))]
        words.sort(key=lambda start: any(text.lower().startswith(start) for text in said))
        return [Start(start, brief, temperature) for start, temperature in zip(cycle(words), temperatures)]

    if not transcript.messages:
        options, brief = recipe.openings, False
    elif cue := cue_for(recipe, transcript):
        options, brief = cue.starts, cue.brief
    else:
        options, brief = recipe.follow_ups, False
    return in_order(options, brief, recipe.temperatures) + in_order(
        recipe.stalls, True, recipe.temperatures[:2]
    )


def cue_for(recipe: Recipe, transcript: Transcript) -> Cue | None:
    """The first cue that fits one of the partner's latest unanswered messages."""
    asked = [plain(m.text) for m in takewhile(lambda m: m.speaker == "A", reversed(transcript.messages))][:3]
    own = [plain(text) for text in transcript.said_by("B")[-1:] if text.endswith("?")]
    # "Fine, you?" asks the witness its own question.
    if asked and _TURNED_BACK.search(asked[0]):
        asked = own + asked
    name = their_name(transcript)
    cues = [cue for cue in recipe.cues if "{them}" not in "".join(cue.starts) or name]
    if transcript.said_by("B"):
        cues = [cue for cue in cues if not cue.first]
    return next((cue for cue in cues for text in asked if cue.when.search(text)), None)


def plain(text: str) -> str:
    """Lower case, with chat spellings written out."""
    return _WORD.sub(lambda word: _SPELLINGS.get(word[0], word[0]), normalise(text).lower())


def their_name(transcript: Transcript) -> str | None:
    for text in reversed(transcript.said_by("A")):
        if found := _OWN_NAME.search(plain(text)):
            return next(name for name in found.groups() if name)
    return None
