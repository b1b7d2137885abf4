"""What a speaker can do about their own voice: choose, look and delete."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from games.judging.erasing import erase_reasons_on_items_of
from games.live import keeping, log
from games.live.models import Clip, Medium, Seat
from games.live.turns import HeardTurn, turns_of
from games.privacy import erasing, scrubbing
from games.recorded.speech.erasing import erase_seats
from turinggame.accounts import consent
from turinggame.accounts.models import Purpose, User
from turinggame.core import clock
from turinggame.core.errors import NotFound

ROUNDS_A_PAGE = 20

Json = dict[str, Any]


def choose(user: User, purpose: Purpose, agrees: bool) -> None:
    """Any answer about consent. A no takes back what the yes had allowed."""
    if agrees:
        consent.give(user, purpose)
        return
    if purpose not in consent.standing(user):
        return
    if purpose == Purpose.VOICE:
        # Most go first, in short steps, so that a fault leaves the yes standing to be withdrawn again.
        delete_all(user)
    with transaction.atomic():
        consent.withdraw(user, purpose)
        if purpose == Purpose.VOICE:
            delete_all(user)
        elif purpose == Purpose.HEARD:
            seats = list(user.seats.filter(round__medium=Medium.VOICE).values_list("pk", flat=True))
            erase_seats(seats)
            erase_reasons_on_items_of(seats)
    scrubbing.note_deletion()


def choices(user: User) -> Json:
    agreed = consent.standing(user)
    return {
        purpose.value: {"given": purpose in agreed, "text": consent.WORDINGS[purpose].text}
        for purpose in consent.FOR_VOICE
    }


def kept_clips(user: User, page: int = 1) -> Json:
    """The latest round first. A clip is listed as soon as it is spoken, and not when its round finishes."""
    now = clock.utcnow()
    lasting = Clip.objects.filter(
        Q(expires_at__gt=now) | Q(expires_at=None, created_at__gt=now - keeping.lifetime())
    )
    seats = keeping.kept(user.seats.all()).filter(Exists(lasting.filter(seat=OuterRef("pk"))))
    first = (page - 1) * ROUNDS_A_PAGE
    found = list(seats.order_by("-round_id")[first : first + ROUNDS_A_PAGE + 1])
    shown = found[:ROUNDS_A_PAGE]
    clips = lasting.filter(seat__in=shown).defer("mp3").in_bulk()
    return {
        "clips": [
            _clip_json(seat, turn, clips[turn.clip_id])
            for seat, turn in _said(shown)
            if turn.clip_id in clips
        ],
        "more": len(found) > len(shown),
    }


def delete(user: User, id: str) -> None:
    """Deleting it again does nothing."""
    round_id = id.partition("-")[0]
    seats = list(user.seats.filter(pk=round_id)) if round_id.isalnum() else []
    turn = next((turn for seat, turn in _said(seats) if _id_of(seat, turn) == id), None)
    if turn is None:
        raise NotFound("You have no such recording.")
    erasing.erase(Clip.objects.filter(pk=turn.clip_id))


def delete_all(user: User) -> None:
    erasing.erase(Clip.objects.filter(seat__user=user))


def _said(seats: list[Seat]) -> Iterator[tuple[Seat, HeardTurn]]:
    logs = {table.round_id: (table, events) for table, events in log.load_many([s.round_id for s in seats])}
    for seat in seats:
        table, events = logs[seat.round_id]
        turns = turns_of(table.setup, seat.number, events)
        yield from ((seat, turn) for turn in turns if turn.seat == seat.number)


def _id_of(seat: Seat, turn: HeardTurn) -> str:
    return f"{seat.pk}-{turn.seq}"


def _clip_json(seat: Seat, turn: HeardTurn, clip: Clip) -> Json:
    return {
        "id": _id_of(seat, turn),
        "round": seat.pk,
        "audio": f"/api/v1/rounds/{seat.pk}/audio/{turn.seq}",
        "seconds": turn.seconds,
        "text": turn.caption,
        "created_at": clock.iso(clip.created_at.timestamp()),
        "expires_at": clock.iso(keeping.kept_until(clip.created_at, clip.expires_at).timestamp()),
    }
