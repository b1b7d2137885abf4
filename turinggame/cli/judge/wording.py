"""The records as lines for a person."""

from collections.abc import Iterator
from typing import Any

from judges.traits.catalogue import HIGHEST, NOT_MEASURED, SOURCE_NAMES, TRAITS

_MOST_HIGHLIGHTS, _MOST_QUOTED = 3, 60


def of_finding(record: dict[str, Any]) -> Iterator[str]:
    if record["verdict"] is None:
        yield f"{record['file']}: not judged"
    else:
        chance = f"{_percent(record['p_human'])} chance of a person"
        yield f"{record['file']}: {record['verdict']} ({chance}, says {record['judge']})"
    yield f"  {record['reason']}"
    yield from _traits(record.get("traits", []), has_pulls="base" in record)
    heaviest = sorted(record.get("highlights", []), key=lambda highlight: -abs(highlight["weight"]))
    yield from map(_highlight, heaviest[:_MOST_HIGHLIGHTS])


def of_judge(record: dict[str, Any]) -> Iterator[str]:
    yield f"{record['judge']}: {record['about'] or record['name']}"
    for challenge in record["takes"]:
        facts = ["the default"] if challenge in record["default_for"] else []
        if figure := record["held_out"].get(challenge):
            facts.append(f"balanced accuracy {figure['balanced']:.2f} on held-out data")
        yield f"  {challenge:14}{'; '.join(facts)}".rstrip()


def _percent(chance: float) -> str:
    """Rounding never makes it certain, nor a half where the verdict is machine."""
    percent = min(max(round(100 * chance), 1), 99 if chance >= 0.5 else 49)
    return f"{percent}%"


def _traits(scores: list[dict[str, Any]], has_pulls: bool) -> Iterator[str]:
    width = max((len(_name(score["trait"])) for score in scores), default=0)
    for score in scores:
        rating = NOT_MEASURED
        if score["score"] is not None:
            pull = f"{score['contribution']:+.2f}  " if has_pulls else ""
            rating = f"{score['score']:.1f} of {HIGHEST}  {pull}{SOURCE_NAMES[score['source']]}"
        yield f"    {_name(score['trait']):{width}}  {rating}"


def _highlight(highlight: dict[str, Any]) -> str:
    if (words := highlight["words"]) is None:
        what = f"{highlight['start']:.1f} to {highlight['end']:.1f} s of turn {highlight['turn'] + 1}"
    else:
        what = f'"{words[:_MOST_QUOTED]}{"..." if len(words) > _MOST_QUOTED else ""}"'
    side = "a person" if highlight["weight"] > 0 else "a machine"
    return f"  Towards {side}: {what}{', ' + highlight['note'] if highlight['note'] else ''}"


def _name(trait: str) -> str:
    return TRAITS[trait].name if trait in TRAITS else trait
