"""Reads of duels, each with its permission built in."""

from collections import defaultdict
from typing import Any

from django.db.models import Q, QuerySet

from agents.models import Stage
from games.duels.models import GALLERY, Duel
from games.live import log, results
from games.live.models import AiVerdict, Entry, Medium, Seat
from games.live.turns import turns_of
from games.rules.events import AgentFailed, Closed, Event
from games.rules.projection import project
from turinggame.core import clock
from turinggame.core.errors import NotFound

Json = dict[str, Any]

# Of an `AiVerdict`.
COUNTED_IN_A_DUEL = Q(witness__number=0, witness__round__duel__counts_for_first=True) | Q(
    witness__number=1, witness__round__duel__counts_for_second=True
)

_LATEST = 20


def duel_for(user_id: int | None, id: str) -> Duel:
    duel = _visible(user_id).filter(pk=id).first() if id.isalnum() else None
    if duel is None:
        raise NotFound("There is no such duel, or it is private.")
    return duel


def gallery_of(duel: Duel) -> Seat:
    return Seat.objects.get(round=duel.round_id, number=GALLERY)


def latest(user_id: int | None, slug: str = "") -> list[Json]:
    duels = _visible(user_id)
    if slug:
        duels = duels.filter(Q(first__agent__slug=slug) | Q(second__agent__slug=slug))
    shown = list(duels.order_by("-round_id")[:_LATEST])
    round_ids = [duel.round_id for duel in shown]
    logs, verdicts = log.events_of(round_ids), _verdicts(round_ids)
    return [_summary(duel, logs[duel.round_id], verdicts) for duel in shown]


def duel_json(duel: Duel) -> Json:
    table, events = log.load(duel.round_id)
    spoken = {
        turn.seq: {
            "text": turn.caption or "",
            "audio": f"/api/v1/duels/{duel.pk}/audio/{turn.seq}",
            "seconds": turn.seconds,
        }
        for turn in turns_of(table.setup, GALLERY, events)
    }
    transcript = [
        {"from": frame["from"], "text": frame["text"], **spoken.get(frame["seq"], {})}
        for frame in project(table.setup, GALLERY, events)
        if frame["type"] == "message"
    ]
    return _summary(duel, events, _verdicts([duel.round_id])) | {"transcript": transcript}


def drop_outs() -> set[tuple[int, int | None]]:
    """The round and seat of each agent that ended a duel by its own failure."""
    failures = Entry.objects.filter(round__in=Duel.objects.values("round"), kind="agent_failed")
    rows = failures.values_list("round", "seat", "details")
    return {(round_id, seat) for round_id, seat, details in rows if is_own_fault(details["cause"])}


def is_own_fault(cause: str) -> bool:
    return cause != "platform"


def _visible(user_id: int | None) -> QuerySet[Duel]:
    allowed = Q(first__stage=Stage.LISTED, second__stage=Stage.LISTED)
    if user_id is not None:
        allowed |= Q(first__agent__registration__owner=user_id) | Q(
            second__agent__registration__owner=user_id
        )
    return Duel.objects.filter(allowed).select_related("round", "first__agent", "second__agent")


def _verdicts(round_ids: list[int]) -> dict[tuple[int, int], list[Json]]:
    """By round and seat."""
    verdicts = defaultdict(list)
    given = AiVerdict.objects.filter(witness__round__in=round_ids).select_related("witness")
    for verdict in given.order_by("pk"):
        verdicts[verdict.witness.round_id, verdict.witness.number].append(results.verdict_on_agent(verdict))
    return verdicts


def _summary(duel: Duel, events: list[Event], verdicts: dict[tuple[int, int], list[Json]]) -> Json:
    ending = next((event.reason for event in events if isinstance(event, Closed)), None)
    dropped = {e.seat for e in events if isinstance(e, AgentFailed) and is_own_fault(e.cause)}
    sides = [("A", duel.first, duel.counts_for_first), ("B", duel.second, duel.counts_for_second)]
    return {
        "id": duel.pk,
        "medium": duel.round.medium,
        "started_at": clock.iso(events[0].at),
        "finished": ending is not None,
        "ending": ending,
        "sides": {
            side: {
                "slug": version.agent.slug,
                "name": str(version),
                "counted": counted and 1 - seat not in dropped and duel.round.medium == Medium.TEXT,
                "dropped_out": seat in dropped,
                "verdicts": verdicts[duel.round_id, seat],
            }
            for seat, (side, version, counted) in enumerate(sides)
        },
    }
