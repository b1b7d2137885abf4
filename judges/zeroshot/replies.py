"""Reads a model's reply as an opinion, whether it is the JSON asked for, part of that, or prose."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from agents.adapters.bodies import printable
from agents.adapters.reasoning import without_reasoning
from judges.benchmark.zero_shot_prompts import read_verdict
from judges.exhibits import Answered, Exhibit, Speech, challenge_of
from judges.protocol import Highlight, Opinion, TraitScore
from judges.traits.catalogue import HIGHEST, LOWEST
from judges.zeroshot.rubric import MOST_QUOTES, SIDES, rated_in
from turinggame.core.audio.sound import seconds_of
from turinggame.core.blocking import cause_to_block
from turinggame.core.normalising import normalise

MOST_REASON_CHARS = 240

# A model's word for its own certainty is never worth more.
_LEAST_SURE, _MOST_SURE, _UNSTATED = 0.51, 0.99, 0.75
_FEWEST_QUOTED_CHARS, _MOST_QUOTED_CHARS, _FEWEST_ECHOED_CHARS = 2, 300, 12
_DECODER = json.JSONDecoder(strict=False)
_KEY = re.compile(r'[\s,]*"(\w+)"\s*:\s*')


def opinion_in(reply: str, cut: bool, exhibit: Exhibit) -> Opinion | None:
    """None where it does not plainly take one side. Raises WitnessError where it is all reasoning."""
    # Inside bare JSON, a tag that ends reasoning is only being quoted.
    is_bare = reply.lstrip().startswith("{") and (cut or reply.rstrip().endswith("}"))
    text = reply if is_bare else without_reasoning(reply, cut)
    said = _all_words(exhibit)
    objects = [(fields, source) for fields, source in _objects(text) if "verdict" in fields]
    # A model may quote a verdict that the witness wrote for it.
    own = [fields for fields, source in objects if not any(_span(source, words) for words in said)]
    if not objects:
        return None if cut else _from_prose(text, said)
    if len({_side(fields["verdict"]) for fields in own}) != 1 or not (side := _side(own[-1]["verdict"])):
        return None
    fields = own[-1]
    sureness = _sureness(fields.get("confidence"))
    return Opinion(
        sureness if side == "human" else round(1 - sureness, 4),
        _reason(fields.get("reason")),
        _traits(fields.get("traits"), exhibit),
        _highlights(fields.get("quotes"), exhibit),
    )


def _objects(text: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Each outermost object with its source. One that breaks off keeps the fields that were whole."""
    at = 0
    while (start := text.find("{", at)) >= 0:
        fields, at = {}, start + 1
        with suppress(ValueError, RecursionError):
            while key := _KEY.match(text, at):
                value, end = _DECODER.raw_decode(text, key.end())
                if end == len(text) and isinstance(value, int | float):
                    # 9 may be the start of 95.
                    break
                fields[key[1].lower()], at = value, end
        yield fields, text[start:at]


def _from_prose(text: str, said: Sequence[str]) -> Opinion | None:
    own = text
    for words in said:
        if len(words) >= _FEWEST_ECHOED_CHARS:
            own = re.sub(re.escape(words), " ", own, flags=re.IGNORECASE)
    own = re.sub(r'["“]([^"“”]{12,})["”]', lambda quote: _unless_said(quote, said), own)
    if (p_human := read_verdict(own)) is None:
        return None
    if p_human in (0, 1) and "100" not in own:
        p_human = _UNSTATED if p_human else 1 - _UNSTATED
    is_sentence = len(text.split()) > 4
    return Opinion(round(min(max(p_human, 1 - _MOST_SURE), _MOST_SURE), 4), _reason(is_sentence and text))


def _unless_said(quote: re.Match[str], said: Sequence[str]) -> str:
    return " " if any(_span(quote[1], words) for words in said) else quote[0]


def _side(value: object) -> str | None:
    if not isinstance(value, str) or (p_human := read_verdict(value[:40])) is None:
        return None
    return SIDES[p_human < 0.5]


def _number(value: object) -> float | None:
    with suppress(ValueError, OverflowError):
        if isinstance(value, int | float | str) and not isinstance(value, bool):
            return float(value.strip("% ") if isinstance(value, str) else value)
    return None


def _sureness(value: object) -> float:
    if (number := _number(value)) is None or not 0 <= number <= 100:
        return _UNSTATED
    return round(min(max(number if number <= 1 else number / 100, _LEAST_SURE), _MOST_SURE), 4)


def _reason(value: object) -> str:
    reason = " ".join(printable(value).split()) if isinstance(value, str) else ""
    if len(reason) > MOST_REASON_CHARS:
        reason = reason[: MOST_REASON_CHARS - 1].rsplit(" ", 1)[0] + "…"
    # A witness may have steered it, and it is shown to others.
    if cause := cause_to_block(normalise(reason)):
        return f"The model's reason is left out, as it seemed to contain {cause}."
    return reason or "The model gave no reason."


def _traits(given: object, exhibit: Exhibit) -> tuple[TraitScore, ...]:
    scores = []
    for trait in rated_in(challenge_of(exhibit)):
        score = _number(given.get(trait.key)) if isinstance(given, dict) else None
        is_rated = score is not None and LOWEST <= score <= HIGHEST
        scores.append(TraitScore(trait.key, score, "model") if is_rated else TraitScore(trait.key))
    return tuple(scores) if any(score.source for score in scores) else ()


def _highlights(quotes: object, exhibit: Exhibit) -> tuple[Highlight, ...]:
    if not isinstance(quotes, list) or isinstance(exhibit, Answered):
        return ()
    found: dict[tuple[int, float, float], Highlight] = {}
    for quote in quotes[: 4 * MOST_QUOTES]:
        match quote:
            case {"words": str(words), "suggests": suggests} if side := _side(suggests):
                if place := _place(words, exhibit):
                    found.setdefault(place, Highlight(*place, weight=1.0 if side == "human" else -1.0))
    return tuple(found.values())[:MOST_QUOTES]


def _place(quote: str, exhibit: Any) -> tuple[int, float, float] | None:
    """In speech it is the whole turn, since its words have no times."""
    is_spoken = isinstance(exhibit, Speech)
    for turn, words in enumerate((exhibit.transcript if is_spoken else exhibit).said_by("B")):
        if span := _span(quote.strip(' "“”'), words):
            return (turn, 0, seconds_of(exhibit.spoken_by("B")[turn].sound)) if is_spoken else (turn, *span)
    return None


def _span(quote: str, words: str) -> tuple[int, int] | None:
    """Whole words, whatever their case and spacing, which the prompt may have changed."""
    letters = "".join(quote.split())
    if not _FEWEST_QUOTED_CHARS <= len(letters) <= _MOST_QUOTED_CHARS:
        return None
    pattern = r"\s*".join("['\u2019]" if each in "'\u2019" else re.escape(each) for each in letters)
    # Scripts that put no space between words have no edges to keep to.
    edge = r"(?:(?<![a-z0-9])|(?![a-z0-9]))"
    found = re.search(edge + pattern + edge, words, re.IGNORECASE)
    return found.span() if found else None


def _all_words(exhibit: Exhibit) -> list[str]:
    if isinstance(exhibit, Answered):
        return exhibit.task.words(exhibit.answer)
    chat = exhibit.transcript if isinstance(exhibit, Speech) else exhibit
    return [message.text for message in chat.messages]
