"""Seats the holders of tickets, and stores their rounds' first event."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from django.conf import settings
from django.db import transaction

from games.live import log, topics
from games.live.models import Match, Round, Seat, Ticket
from games.rules.events import Started
from games.rules.formats import FORMATS
from turinggame.accounts import consent
from turinggame.core import clock
from turinggame.core.hub import hub

# For each seat of a round, a person's ticket or the id of an agent's version.
Seating = Sequence[Ticket | int]


@dataclass(frozen=True)
class Plan:
    seatings: Sequence[Seating]
    opener: int
    seed: int
    unrated_because: str
    pair: str = ""


def start(plan: Plan) -> None:
    """Runs the same statements for one round as for two, so that its time does not show how a toss fell."""
    tickets = [sitter for seating in plan.seatings for sitter in seating if isinstance(sitter, Ticket)]
    started = _first_event(tickets[0], plan.opener)
    at = clock.as_datetime(started.at)
    match = Match.objects.create(pair=plan.pair, rounds_open=len(plan.seatings), created_at=at)
    rounds = Round.objects.bulk_create(
        Round(
            match=match,
            format=tickets[0].format,
            kind=tickets[0].kind,
            seed=plan.seed,
            unrated_because=plan.unrated_because,
            started_at=at,
        )
        for _ in plan.seatings
    )
    Seat.objects.bulk_create(
        _seat(round, number, sitter)
        for round, seating in zip(rounds, plan.seatings, strict=True)
        for number, sitter in enumerate(seating)
    )
    log.insert([log.row_of(round.pk, 1, started) for round in rounds])
    for ticket in tickets:
        ticket.state, ticket.note = Ticket.State.MATCHED, ""
        ticket.save(update_fields=["state", "note", "seat"])
        transaction.on_commit(partial(topics.tell_tickets_changed, ticket.user_id))
    transaction.on_commit(partial(hub.nudge, topics.HOSTING))


def _first_event(ticket: Ticket, opener: int) -> Started:
    format, now = FORMATS[ticket.format], clock.now()
    ends_at = now + (ticket.seconds or format.seconds * settings.TIME_SCALE)
    return Started(now, ends_at, ends_at + format.verdict_seconds * settings.TIME_SCALE, opener)


def _seat(round: Round, number: int, sitter: Ticket | int) -> Seat:
    if not isinstance(sitter, Ticket):
        return Seat(round=round, number=number, agent_id=sitter)
    sitter.seat = Seat(
        round=round, number=number, user_id=sitter.user_id, consent=consent.standing(sitter.user)
    )
    return sitter.seat
