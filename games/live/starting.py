"""Seats people and agents, and stores their rounds' first event."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial

from django.conf import settings
from django.db import transaction

from games.live import holds, log, topics
from games.live.holds import Claim
from games.live.models import Kind, Match, Medium, Round, Seat, Ticket
from games.live.speech_places import VoiceTerms
from games.rules.events import Started
from games.rules.formats import ALL_FORMATS, Format
from turinggame.accounts import consent
from turinggame.accounts.models import Purpose
from turinggame.core import clock
from turinggame.core.hub import hub

# For each seat of a round, a person's ticket, the id of an agent's version, or None for a gallery or
# the questioner.
Seating = Sequence[Ticket | int | None]


@dataclass(frozen=True)
class Plan:
    seatings: Sequence[Seating]
    opener: int
    seed: int
    unrated_because: str
    pair: str = ""
    claims: Sequence[Claim] = ()
    # None for text.
    voice: VoiceTerms | None = None


def start(plan: Plan) -> None:
    tickets = [sitter for seating in plan.seatings for sitter in seating if isinstance(sitter, Ticket)]
    format = ALL_FORMATS[tickets[0].format]
    open_rounds(plan, format, tickets[0].kind, tickets[0].seconds or format.seconds * settings.TIME_SCALE)
    for ticket in tickets:
        ticket.state, ticket.note = Ticket.State.MATCHED, ""
        ticket.save(update_fields=["state", "note", "seat"])
        transaction.on_commit(partial(topics.tell_tickets_changed, ticket.user_id))


def open_rounds(plan: Plan, format: Format, kind: str, seconds: float) -> list[Round]:
    """Runs the same statements for one round as for two, so that its time does not show how a toss fell."""
    now = clock.now()
    ends_at = now + seconds
    started = Started(now, ends_at, ends_at + format.verdict_seconds * settings.TIME_SCALE, plan.opener)
    at = clock.as_datetime(now)
    taken = asdict(plan.voice) if plan.voice else {}
    match = Match.objects.create(pair=plan.pair, rounds_open=len(plan.seatings), created_at=at, **taken)
    rounds = Round.objects.bulk_create(
        Round(
            match=match,
            format=format.name,
            medium=Medium.VOICE if plan.voice else Medium.TEXT,
            has_captions=match.caption_places > 0,
            kind=kind,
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
    holds.take(match, plan.claims, are_used=any(isinstance(sitter, int) for sitter in plan.seatings[0]))
    transaction.on_commit(partial(hub.nudge, topics.HOSTING))
    return rounds


def _seat(round: Round, number: int, sitter: Ticket | int | None) -> Seat:
    if not isinstance(sitter, Ticket):
        return Seat(round=round, number=number, agent_id=sitter)
    agreed = consent.standing(sitter.user)
    if round.kind == Kind.PROVE:
        # Players try a chatbot's words here, which must never be shown or trained on as a person's.
        agreed = {purpose: agreed[purpose] for purpose in agreed if purpose in (Purpose.PLAY, Purpose.VOICE)}
    sitter.seat = Seat(round=round, number=number, user_id=sitter.user_id, consent=agreed)
    return sitter.seat
