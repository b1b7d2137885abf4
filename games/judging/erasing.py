"""Erases the AI judges' reasons along with what they may quote. Their other fields hold no words."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from games.bench.hearing import ERASED
from games.judging.models import ItemVerdict
from games.live.models import AiVerdict, Seat

CHECK_SECONDS = 300


def erase_reasons_on_seats(seat_ids: Collection[str]) -> None:
    _quoting(AiVerdict.objects.filter(witness__in=seat_ids)).update(reason=None)


def erase_reasons_on_items_of(seat_ids: Collection[str]) -> None:
    """Call it in the transaction that erases the items of these seats' rounds."""
    rounds = Seat.objects.filter(pk__in=seat_ids).values("round")
    _on_erased_items().filter(side__item__round__in=rounds).update(reason=None)


def sweep() -> None:
    """For items that were erased in any other way, as with their pack."""
    due = _on_erased_items()
    # A write, even of nothing, would take SQLite's lock.
    if due.exists():
        due.update(reason=None)


def _on_erased_items() -> QuerySet[ItemVerdict]:
    return _quoting(ItemVerdict.objects.filter(side__item__answer__isnull=True))


def _quoting(verdicts: QuerySet[Any]) -> QuerySet[Any]:
    return verdicts.filter(reason__isnull=False).exclude(reason=ERASED)
