"""A round's result, as one person may see it after their reveal."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from games.bench.models import BenchVerdict
from games.bench.standing import record_of
from games.live import log
from games.live.earshot import audible_clips
from games.live.explaining import Shown, Spoken, Written, highlights_in, traits_in
from games.live.log import Table
from games.live.models import AiVerdict, Round, Seat
from games.live.records import challenge_in, judges_for
from games.live.turns import turns_of
from games.rules.events import Captioned, Closed, Event, Finished, Judged, Revealed
from games.rules.projection import Frame, project
from turinggame.core.errors import Conflict

Json = dict[str, Any]

_SHOWN = ("from", "text", "at", "to", "audio", "seconds")


def result_for(seat: Seat) -> Json:
    table, events = log.load(seat.round_id)
    frames = project(table.setup, seat.number, events)
    revealed = _reveal_in(frames)
    round = seat.round
    unrated_because = _unrated_because(round, revealed)
    agent = Seat.objects.filter(round=round, agent__isnull=False).values_list("agent__agent__slug").first()
    return {
        "id": seat.pk,
        "format": round.format,
        "medium": round.medium,
        "kind": round.kind,
        "role": frames[0]["role"],
        "seat": _witness_label(table, seat.number),
        "rated": unrated_because is None,
        "unrated_because": unrated_because,
        "truth": revealed["truth"],
        "agent": {"slug": agent[0], "name": revealed["agent"]} if agent else None,
        "verdict": _own_verdict(table, seat.number, events, revealed),
        "transcript": transcript_for(table, seat.number, events),
        "verdicts": [
            *_peoples_verdicts(table, seat.number, events),
            *_ai_verdicts(table, seat.number, events),
        ],
    }


def is_revealed_to(seat: Seat) -> bool:
    events = log.events_of([seat.round_id])[seat.round_id]
    return any(isinstance(event, Revealed) and event.seat == seat.number for event in events)


def transcript_for(table: Table, viewer: int, events: list[Event]) -> list[Json]:
    """A voice turn's text is its caption, also where that came after the viewer's round had ended."""
    messages = {
        frame["seq"]: {name: frame[name] for name in _SHOWN if name in frame}
        for frame in project(table.setup, viewer, events)
        if frame["type"] == "message"
    }
    captions = {event.clip: event.words for event in events if isinstance(event, Captioned)}
    for turn in turns_of(table.setup, viewer, events):
        awaits_caption = table.setup.has_captions and turn.clip_id not in captions
        messages[turn.seq] |= {"text": captions.get(turn.clip_id, ""), "awaits_caption": awaits_caption}
    return list(messages.values())


def _reveal_in(frames: list[Frame]) -> Frame:
    if revealed := next((frame for frame in frames if frame["type"] == "revealed"), None):
        return revealed
    if frames[-1]["type"] == "ended":
        raise Conflict("This round ended for you without a verdict, so it has no reveal.", "no_verdict")
    raise Conflict("This round has not been revealed to you yet.", "not_revealed")


def _unrated_because(round: Round, revealed: Frame) -> str | None:
    if round.is_void:
        return "void"
    return round.unrated_because or (None if revealed["rated"] else "no_exchange")


def _witness_label(table: Table, viewer: int) -> str | None:
    return next((p.names[viewer] for p in table.setup.format.places if p.picks and viewer in p.judges), None)


def _verdict_by(seat: int, events: list[Event]) -> Judged | None:
    return next((event for event in events if isinstance(event, Judged) and event.seat == seat), None)


def _own_verdict(table: Table, viewer: int, events: list[Event], revealed: Frame) -> Json | None:
    judged, place = _verdict_by(viewer, events), table.setup.format.places[viewer]
    if judged is None:
        return None
    call = {"pick": place.names[judged.witness]} if place.picks else {"human": judged.human}
    return {**call, "confidence": judged.confidence, "reason": judged.words, "correct": revealed["correct"]}


def _peoples_verdicts(table: Table, viewer: int, events: list[Event]) -> Iterator[Json]:
    places = table.setup.format.places
    for seat in table.setup.people:
        if viewer not in places[seat].judges:
            continue
        entry = _entry(places[viewer].names[seat], "human", "you")
        if judged := _verdict_by(seat, events):
            human = judged.human == (judged.witness == viewer)
            p_human = (judged.confidence if human else 100 - judged.confidence) / 100
            yield entry | _given(human, p_human, judged.words)
        elif any(isinstance(event, Closed) and event.seat == seat for event in events):
            yield entry | {"state": "none"}
        else:
            yield entry | {"waiting_for": "partner"}


def _ai_verdicts(table: Table, viewer: int, events: list[Event]) -> Iterator[Json]:
    """On those whom the viewer judged, and on the viewer. A reason may quote words that no other has seen."""
    format = table.setup.format
    about = {seat: format.places[viewer].names[seat] for seat in format.places[viewer].judges}
    if viewer in format.witnesses:
        about[viewer] = "you"
    if isinstance(events[-1], Finished):
        yield from verdicts_on(table, viewer, events, about)
        return
    challenge = challenge_in(table.setup.medium)
    for name, judge in product(about.values(), judges_for(table.setup)):
        yield _ai_entry(judge.slug, judge.name, challenge, name) | {"waiting_for": "partner"}


def verdicts_on(table: Table, viewer: int, events: list[Event], about: Mapping[int, str]) -> Iterator[Json]:
    """The AI judges', in a finished round. `about` has the viewer's names for the seats."""
    for seat, name in about.items():
        verdicts = list(AiVerdict.objects.filter(witness=table.occupants[seat].seat_id).order_by("pk"))
        is_explained = any(verdict.explanation for verdict in verdicts)
        shown = _shown_of(table, viewer, seat, events) if is_explained else ()
        yield from (explained(verdict, name, shown) for verdict in verdicts)


def explained(verdict: BenchVerdict, about: str, shown: Shown) -> Json:
    """An AI verdict, as a reveal shows it."""
    return {
        **_ai_entry(verdict.judge, verdict.judge_name, verdict.challenge, about),
        **_progress(verdict),
        "traits": traits_in(verdict.explanation),
        "highlights": highlights_in(verdict.explanation, shown),
    }


def _shown_of(table: Table, viewer: int, witness: int, events: list[Event]) -> Shown:
    """A witness speaks to all who hear them, so the viewer's count of their turns is the AI judge's too."""
    if table.setup.is_spoken:
        audible = audible_clips(table.occupants[viewer].seat_id, table.occupants[witness].seat_id)
        path = table.setup.audio_paths[viewer]
        return [
            Spoken(f"{path}/{turn.seq}", 0, turn.seconds) if turn.clip_id in audible else None
            for turn in turns_of(table.setup, viewer, events)
            if turn.seat == witness
        ]
    name = table.setup.format.places[viewer].names.get(witness, "you")
    frames = project(table.setup, viewer, events)
    texts = [frame["text"] for frame in frames if frame["type"] == "message" and frame["from"] == name]
    return [Written(text) if text else None for text in texts]


def verdict_on_agent(verdict: AiVerdict) -> Json:
    """An AI verdict, as duels and owners' reports show it."""
    entry = _entry(verdict.judge_name, "machine", "") | _progress(verdict)
    shown = {name: entry[name] for name in ("judge", "judge_kind", "state", "human", "confidence", "reason")}
    return shown | {"delay": entry["delay"]} if entry.get("delay") else shown


def _progress(verdict: BenchVerdict) -> Json:
    if verdict.p_human is not None:
        return _given(verdict.p_human >= 0.5, verdict.p_human, verdict.reason)
    if verdict.state == AiVerdict.State.WAITING:
        return {"waiting_for": "worker", "delay": verdict.waits_for or None}
    return {
        "state": "abstained" if verdict.state == AiVerdict.State.ABSTAINED else "none",
        "reason": verdict.reason,
    }


def _entry(judge: str, kind: str, about: str) -> Json:
    blank = dict.fromkeys(["waiting_for", "human", "confidence", "p_human", "reason"])
    return {"judge": judge, "judge_kind": kind, "about": about, "state": "waiting", **blank}


def _ai_entry(slug: str, judge: str, challenge: str, about: str) -> Json:
    unexplained: Json = {"delay": None, "traits": [], "highlights": []}
    return _entry(judge, "machine", about) | {
        "slug": slug,
        "record": record_of(slug, challenge),
        **unexplained,
    }


def _given(human: bool, p_human: float, reason: str | None) -> Json:
    confidence = round(100 * max(p_human, 1 - p_human))
    return {"state": "given", "human": human, "confidence": confidence, "p_human": p_human, "reason": reason}
