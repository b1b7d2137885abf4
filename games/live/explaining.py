"""A stored explanation, as one viewer may see it: named traits, and highlights with their words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from judges.traits.catalogue import EMOTION_MISMATCH, NOT_MEASURED, SOURCE_NAMES, TRAITS

Json = dict[str, Any]

_MOST_HIGHLIGHTS = 6
# Less than this is a click.
_SHORTEST_MOMENT = 0.2
_TRAIT_NAMES = {key: trait.name for key, trait in TRAITS.items()} | {EMOTION_MISMATCH: "Mismatch of feeling"}


@dataclass(frozen=True, slots=True)
class Written:
    """A message of the witness's that the viewer was shown."""

    text: str

    def cut(self, start: float, end: float) -> Json | None:
        start, end = max(0, int(start)), min(len(self.text), int(end))
        if start >= end or self.text[start:end].isspace():
            return None
        return {"text": self.text, "audio": None, "start": start, "end": end}


@dataclass(frozen=True, slots=True)
class Spoken:
    """A turn of the witness's, by the clock of the audio that the viewer may fetch."""

    audio: str
    # Negative where that audio begins after the turn did.
    begins: float
    ends: float

    def cut(self, start: float, end: float) -> Json | None:
        start, end = max(0.0, self.begins + max(0.0, start)), min(self.ends, self.begins + end)
        if end - start < _SHORTEST_MOMENT:
            return None
        return {"text": None, "audio": self.audio, "start": round(start, 2), "end": round(end, 2)}


# One for each of the witness's turns that the judge was given. None where the viewer may not have it.
Shown = Sequence[Written | Spoken | None]


def traits_in(explanation: Json | None) -> list[Json]:
    scores = (explanation or {}).get("traits", ())
    return [_trait_json(score) for score in scores if score["trait"] in TRAITS]


def highlights_in(explanation: Json | None, shown: Shown) -> list[Json]:
    """The weightiest first."""
    found = []
    for highlight in sorted((explanation or {}).get("highlights", ()), key=lambda h: -abs(h["weight"])):
        turn = shown[highlight["turn"]] if 0 <= highlight["turn"] < len(shown) else None
        if turn and (place := turn.cut(highlight["start"], highlight["end"])):
            kept = {name: highlight[name] for name in ("turn", "weight", "trait", "note")}
            found.append(kept | place | {"trait_name": _TRAIT_NAMES.get(highlight["trait"])})
    return found[:_MOST_HIGHLIGHTS]


def _trait_json(score: Json) -> Json:
    trait = TRAITS[score["trait"]]
    # A score that cannot say where it came from is not shown.
    source = score["source"] if score["score"] is not None and score["source"] in SOURCE_NAMES else None
    return {
        "trait": trait.key,
        "name": trait.name,
        "low": trait.low,
        "high": trait.high,
        "score": round(score["score"], 2) if source else None,
        "source": source,
        "source_name": SOURCE_NAMES[source] if source else NOT_MEASURED,
        "contribution": score["contribution"],
    }
