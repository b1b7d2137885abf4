"""Everything that a player can do with a ticket."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.crypto import salted_hmac

from agents.owned import media, offers
from agents.owned.offers import Offer
from games.live import matchmaking, places, presence, selectors, speech_places, starting, topics
from games.live.models import QUEUED, Kind, Medium, Seat, Ticket
from games.live.starting import Plan
from games.rules.formats import FORMATS, PROVE, TWO_PARTY
from judges.questioning.questioner import seed_for
from turinggame.accounts import consent
from turinggame.accounts.models import User
from turinggame.accounts.visitors import Visitor
from turinggame.core import clock
from turinggame.core.db import exclusively
from turinggame.core.errors import Conflict, Invalid, NotFound, TooFast
from turinggame.core.limits import Limit
from turinggame.core.secrets import new_code

NEW_TICKETS = Limit("tickets", tries=60, seconds=60)
ROUNDS_AT_ONCE = 10
INVITES_AT_ONCE = 10


@dataclass(frozen=True)
class Player:
    user: User
    visitor: Visitor


def join_queue(player: Player, format: str, medium: str = Medium.TEXT) -> Ticket:
    _admit(player.user, medium)
    if medium == Medium.VOICE and not _has_agent_with_own_voice(player.user):
        speech_places.require(may_wait=True)
    pool = {"kind": Kind.PUBLIC, "format": format, "medium": medium}
    with exclusively(matchmaking.LOCK):
        ticket = presence.live().filter(user=player.user, **pool).first()
        if ticket:
            presence.touch([ticket])
        else:
            ticket = _create(player, Kind.PUBLIC, format, medium=medium)
        # At once, so that a player who is matched knows it before they queue for another format.
        matchmaking.match(presence.live().filter(**pool))
        ticket.refresh_from_db()
    topics.tell_tickets_changed(player.user.pk)
    return ticket


def _has_agent_with_own_voice(user: User) -> bool:
    rated = [offer.registration for offer in offers.for_rated_play(Medium.VOICE)]
    return any(own.owner_id != user.pk and not media.uses_site_speech(own.version) for own in rated)


def start_practice(
    player: Player, format: str, agent: str = "", seconds: int | None = None, medium: str = Medium.TEXT
) -> Ticket:
    if format != TWO_PARTY.name:
        raise Invalid("Practice is two-party only. For a three-party round with that agent, add an invite.")
    _admit(player.user, medium)
    with exclusively(matchmaking.LOCK):
        free = places.Places(Kind.PRACTICE, medium)
        slug, version_id = _practice_partner(agent, player.user.pk, medium, free)
        ticket = _create(player, Kind.PRACTICE, format, medium=medium, agent=slug, seconds=seconds)
        seed, claims = matchmaking.random.getrandbits(62), free.hold([version_id], player.user.pk)
        voice = free.take_for_voice([version_id], rounds=1) if medium == Medium.VOICE else None
        starting.start(Plan([[ticket, version_id]], 0, seed, Kind.PRACTICE, claims=claims, voice=voice))
    return ticket


def start_proving(player: Player, seconds: int | None = None, medium: str = Medium.TEXT) -> Ticket:
    """It needs no agent and no model, so it always starts at once."""
    _admit(player.user, medium)
    with exclusively(matchmaking.LOCK):
        played = Seat.objects.filter(user=player.user, round__kind=Kind.PROVE).count()
        ticket = _create(player, Kind.PROVE, PROVE.name, medium=medium, seconds=seconds)
        voice = speech_places.for_questioning() if medium == Medium.VOICE else None
        starting.start(Plan([[ticket, None]], 1, seed_for(player.user.pk, played), Kind.PROVE, voice=voice))
    return ticket


def _practice_partner(slug: str, user_id: int, medium: str, free: places.Places) -> tuple[str, int]:
    agent = places.usable_agent(slug, Kind.PRACTICE, user_id, medium) if slug else None
    if not isinstance(agent, Offer):
        standing = places.for_practice(slug, user_id, medium)
        return standing.slug, standing.version_id
    versions = free.reserve(1, slug, matchmaking.random, asker=user_id)
    if versions is None:
        raise places.busy(agent, medium)
    return slug, versions[0]


def invite(
    player: Player,
    format: str,
    agent: str = "",
    role: str = "judge",
    seconds: int | None = None,
    code: str = "",
    medium: str = Medium.TEXT,
) -> Ticket:
    _admit(player.user, medium)
    if (
        presence.live().filter(user=player.user, kind=Kind.INVITE).count()
        >= INVITES_AT_ONCE * settings.RATE_FACTOR
    ):
        raise TooFast("You have too many invites open. Withdraw one, or let it lapse.")
    if agent:
        _check_invited_agent(agent, format, player.user.pk, medium)
    elif medium == Medium.VOICE:
        speech_places.require(may_wait=True)
    role = "judge" if format == TWO_PARTY.name else role
    ticket = _create(
        player,
        Kind.INVITE,
        format,
        medium=medium,
        pool=code or new_code(),
        is_inviter=True,
        agent=agent,
        role=role,
        seconds=seconds,
    )
    transaction.on_commit(partial(topics.tell_tickets_changed, player.user.pk))
    return ticket


def rematch(player: Player, round_id: str) -> Ticket:
    """Whichever friend asks first opens an invite, and the other joins it. Three-party roles swap."""
    seat = selectors.seat_of(player.user, round_id)
    round = seat.round
    if round.kind != Kind.INVITE or seat.closed_at is None:
        raise Conflict("A rematch follows a private round that is over for you.", "no_rematch")
    code = salted_hmac("turinggame.rematch", str(round.match_id), algorithm="sha256").hexdigest()[:12].upper()
    with exclusively(matchmaking.LOCK):
        waiting = presence.live().filter(pool=code)
        if own := waiting.filter(user=player.user).first():
            return own
        if waiting.filter(is_inviter=True).exists():
            return accept_invite(player, code)
        earlier = Ticket.objects.filter(pool=code)
        if earlier.filter(state=Ticket.State.MATCHED).exists():
            code = ""
        else:
            earlier.delete()
        role = "witness" if FORMATS[round.format].places[seat.number].role == "judge" else "judge"
        agent, seconds = Ticket.objects.filter(seat=seat).values_list("agent", "seconds").first() or (
            "",
            None,
        )
        return invite(player, round.format, agent, role, seconds, code, round.medium)


def _check_invited_agent(slug: str, format: str, user_id: int, medium: str) -> None:
    agent = places.usable_agent(slug, Kind.INVITE, user_id, medium)
    if isinstance(agent, Offer) and format == TWO_PARTY.name:
        own = agent.registration
        if own.rounds_at_once < 2 or (own.owner_id != user_id and own.others_at_once < 2):
            raise Conflict(
                f"A two-party invite needs two places, and the caps of {agent.name} allow fewer.",
                "agent_busy",
            )


def accept_invite(player: Player, code: str) -> Ticket:
    _admit(player.user)
    with exclusively(matchmaking.LOCK):
        pool = selectors.invite_tickets(code)
        if own := next((ticket for ticket in pool[1:] if ticket.user_id == player.user.pk), None):
            return own
        inviter = selectors.open_invite(pool)
        terms = {name: getattr(inviter, name) for name in ("pool", "medium", "agent", "seconds")}
        ticket = _create(player, Kind.INVITE, inviter.format, role=selectors.friends_role(inviter), **terms)
        if not matchmaking.are_strangers(inviter, ticket):
            raise Conflict(
                "That is your own invite. Send it to a friend, or open it in a private window.", "own_invite"
            )
        matchmaking.match(presence.live().filter(pool=inviter.pool))
        ticket.refresh_from_db()
    return ticket


def poll(user: User, ticket_id: str) -> Ticket:
    ticket = _own(user, ticket_id)
    is_queued = ticket.state in QUEUED
    if ticket.state == Ticket.State.GONE or (is_queued and ticket.lapses_at <= clock.utcnow()):
        raise NotFound("That ticket has lapsed or been withdrawn. Post a new one.", "ticket_gone")
    if is_queued:
        presence.touch([ticket])
    return ticket


def withdraw(user: User, ticket_id: str) -> None:
    ticket = _own(user, ticket_id)
    with exclusively(matchmaking.LOCK):
        matchmaking.queued().filter(pk=ticket.pk).update(state=Ticket.State.GONE)
    topics.tell_tickets_changed(user.pk)


def _own(user: User, ticket_id: str) -> Ticket:
    ticket = Ticket.objects.filter(pk=ticket_id, user=user).first() if ticket_id.isalnum() else None
    if ticket is None:
        raise NotFound("You have no such ticket.")
    return ticket


def _admit(user: User, medium: str = Medium.TEXT) -> None:
    NEW_TICKETS.spend(str(user.pk))
    consent.require_play(user)
    if Seat.objects.filter(user=user, closed_at=None).count() >= ROUNDS_AT_ONCE * settings.RATE_FACTOR:
        raise TooFast("You are in too many rounds at once. Finish or leave one.")
    if medium == Medium.VOICE:
        speech_places.want()


def _create(player: Player, kind: Kind, format: str, **terms: Any) -> Ticket:
    return Ticket.objects.create(
        user=player.user,
        kind=kind,
        format=format,
        address=player.visitor.address,
        browser=player.visitor.browser,
        created_at=clock.utcnow(),
        **presence.from_now(),
        **terms,
    )
