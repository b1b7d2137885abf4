"""Reads, each with its permission built in."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Q

from games.live.models import QUEUED, AiVerdict, Kind, Match, Medium, Revision, Seat, Ticket
from games.rules.formats import ALL_FORMATS, FORMATS, TWO_PARTY
from turinggame.accounts.models import User
from turinggame.core import clock
from turinggame.core.errors import NotFound


@dataclass(frozen=True)
class Invitation:
    format: str
    role: str
    seconds: int
    medium: str = Medium.TEXT


@dataclass(frozen=True)
class PastRound:
    id: str
    format: str
    kind: str
    role: str
    started_at: datetime
    correct: bool | None
    medium: str = Medium.TEXT


def seat_of(user: User, round_id: str) -> Seat:
    """`round_id` is this user's own id for the round."""
    seat = Seat.objects.filter(pk=round_id, user=user).first() if round_id.isalnum() else None
    if seat is None:
        raise NotFound("You have no such round.")
    return seat


def invitation(code: str) -> Invitation:
    inviter = open_invite(invite_tickets(code))
    seconds = inviter.seconds or FORMATS[inviter.format].seconds
    return Invitation(inviter.format, friends_role(inviter), seconds, inviter.medium)


def invite_tickets(code: str) -> list[Ticket]:
    """The inviter's ticket, and then their friend's. A code may be typed in either case."""
    code = code.strip().upper()
    if not code.isalnum():
        return []
    pool = Ticket.objects.filter(kind=Kind.INVITE, pool=code)
    return list(pool.exclude(is_inviter=False, state=Ticket.State.GONE).order_by("-is_inviter"))


def open_invite(pool: list[Ticket]) -> Ticket:
    if len(pool) != 1 or pool[0].state not in QUEUED or pool[0].lapses_at <= clock.utcnow():
        raise NotFound(
            "That invite is unknown, has lapsed or has been used. Ask for a new one.", "unknown_invite"
        )
    return pool[0]


def friends_role(inviter: Ticket) -> str:
    return "witness" if inviter.format != TWO_PARTY.name and inviter.role == "judge" else "judge"


def ticket_json(ticket: Ticket) -> dict[str, Any]:
    shown = {
        "id": ticket.pk,
        "state": ticket.state,
        "round": ticket.seat_id,
        "kind": ticket.kind,
        "format": ticket.format,
        "medium": ticket.medium,
        "created_at": clock.iso(ticket.created_at.timestamp()),
        "note": ticket.note or None,
    }
    return shown | {"invite": ticket.pool} if ticket.kind == Kind.INVITE else shown


def current_tickets(user: User) -> list[Ticket]:
    waiting = Q(state__in=QUEUED, lapses_at__gt=clock.utcnow())
    playing = Q(state=Ticket.State.MATCHED, seat__closed_at=None)
    return list(Ticket.objects.filter(waiting | playing, user=user).order_by("created_at"))


def me_json(user: User, tickets: list[Ticket]) -> dict[str, Any]:
    return {
        "name": user.name,
        "guest": user.is_guest,
        "tickets": [ticket_json(ticket) for ticket in tickets],
        "rounds": [
            {"id": t.seat_id, "format": t.format, "medium": t.medium, "kind": t.kind}
            for t in tickets
            if t.seat_id
        ],
    }


def history(user: User, limit: int) -> list[PastRound]:
    """The rounds that are over for this user, latest first."""
    seats = Seat.objects.filter(user=user, closed_at__isnull=False).order_by("-closed_at")
    rows = seats.values_list(
        "pk",
        "number",
        "round__format",
        "round__kind",
        "round__started_at",
        "verdict__correct",
        "round__medium",
    )
    return [
        PastRound(id, format, kind, ALL_FORMATS[format].places[number].role, started_at, correct, medium)
        for id, number, format, kind, started_at, correct, medium in rows[:limit]
    ]


def site_status() -> dict[str, int]:
    """A tossed pair counts once, so that an operator who plays learns nothing here."""
    waiting = AiVerdict.objects.filter(state=AiVerdict.State.WAITING, witness__round__match__rounds_open=0)
    return {
        "rounds_open": Match.objects.filter(rounds_open__gt=0).count(),
        "rounds_finished": Match.objects.filter(rounds_open=0).count(),
        "players_waiting": Ticket.objects.filter(state__in=QUEUED).values("user").distinct().count(),
        "ai_verdicts_waiting": waiting.count(),
    }


def results_revision() -> int:
    return Revision.objects.values_list("number", flat=True).first() or 0
