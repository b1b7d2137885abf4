"""Stores a rating, while its player is still blind. A second one of a trait takes the first one's place."""

from collections.abc import Collection

from django.db import transaction

from games.live import log
from games.live.models import Seat
from games.recorded import showing
from games.recorded.models import Trial
from games.rules.projection import project
from games.traits import asking
from games.traits.models import Rating
from judges.traits.catalogue import Trait
from turinggame.core.errors import Conflict, Invalid


def rate_in_round(seat: Seat, about: str | None, trait: str, value: int) -> None:
    witnesses = asking.witnesses_of_seat(seat)
    about = _checked(witnesses, about, asking.traits_of_seat(seat), trait)
    table, events = log.load(seat.round_id)
    frames = project(table.setup, seat.number, events)
    with transaction.atomic():
        # The reveal closes this row in its own transaction, so a rating is wholly before it or refused.
        if not Seat.objects.select_for_update(no_key=True).filter(pk=seat.pk, closed_at=None).exists():
            raise _too_late()
        if not any(frame["type"] == "message" and frame["from"] == about for frame in frames):
            raise Conflict("That witness has said nothing to rate yet.", "too_early")
        fields = {"witness_id": table.occupants[witnesses[about]].seat_id, "value": value}
        Rating.objects.update_or_create(seat=seat, about=about, trait=trait, defaults=fields)


def rate_in_trial(trial: Trial, about: str | None, trait: str, value: int) -> None:
    about = _checked(asking.speakers_of_trial(trial), about, asking.traits_of_trial(trial), trait)
    side = trial.item.sides.get(speaker=showing.letter(trial, about)) if trial.item else None
    with transaction.atomic():
        if not Trial.objects.select_for_update(no_key=True).filter(pk=trial.pk, answered_at=None).exists():
            raise _too_late()
        fields = {"side": side, "value": value}
        Rating.objects.update_or_create(trial=trial, about=about, trait=trait, defaults=fields)


def _checked(witnesses: Collection[str], about: str | None, asked: list[Trait], trait: str) -> str:
    """The witness's name, which may be left out where there is only one."""
    if not witnesses:
        raise Conflict(
            "There is nobody for you to rate here. A judge rates a hidden witness who chats or speaks.",
            "nothing_to_rate",
        )
    if about is None and len(witnesses) == 1:
        [about] = witnesses
    if about is None or about not in witnesses:
        raise Invalid(f"about: Must be {' or '.join(witnesses)}.")
    keys = [each.key for each in asked]
    if trait not in keys:
        raise Invalid(f"trait: Must be one of those that you were asked: {', '.join(keys)}.")
    return about


def _too_late() -> Conflict:
    return Conflict("This is over for you, and a trait is rated only before the reveal.", "too_late")
