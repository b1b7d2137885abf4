"""Players' ratings, as `{id: {trait: [values]}}`. A witness with none has no entry."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from games.recorded.models import Trial
from games.traits.models import Rating

Ratings = dict[str, list[int]]


def ratings_of_seats(ids: Iterable[str]) -> dict[str, Ratings]:
    """Only once a match is over, since a figure that moved during a round would show who is in it."""
    over = Rating.objects.filter(witness__round__match__rounds_open=0, witness__round__is_void=False)
    return _by("witness", over.filter(witness__in=ids))


def ratings_of_sides(ids: Iterable[int], but_for: Trial | None = None) -> dict[int, Ratings]:
    """Not those of an open trial, or of a set whose player missed its check."""
    counted = Rating.objects.filter(trial__answered_at__isnull=False, trial__set__failed_check=False)
    if but_for is not None:
        counted = counted.exclude(trial=but_for)
    return _by("side", counted.filter(side__in=ids))


def _by(field: str, ratings: QuerySet[Rating]) -> dict[Any, Ratings]:
    found: dict[Any, Ratings] = {}
    for id, trait, value in ratings.order_by("pk").values_list(field, "trait", "value"):
        found.setdefault(id, {}).setdefault(trait, []).append(value)
    return found
