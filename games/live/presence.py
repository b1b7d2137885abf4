"""A ticket is present while it is polled or watched, so that nobody is paired with an empty chair."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import QuerySet

from games.live import topics
from games.live.matchmaking import queued
from games.live.models import Ticket
from turinggame.core import clock
from turinggame.core.hub import hub

PRESENT = timedelta(seconds=10)
LAPSE = timedelta(seconds=60)

# A quick poller does not cost a write each time.
_FRESH = timedelta(seconds=1)
_KEPT = timedelta(hours=2)


def from_now() -> dict[str, datetime]:
    now = clock.utcnow()
    return {"present_until": now + PRESENT, "lapses_at": now + LAPSE}


def live() -> QuerySet[Ticket]:
    return queued().filter(lapses_at__gt=clock.utcnow())


def touch(tickets: Collection[Ticket]) -> None:
    now = clock.utcnow()
    if stale := [ticket for ticket in tickets if ticket.present_until < now + PRESENT - _FRESH]:
        live().filter(pk__in=[ticket.pk for ticket in stale]).update(**from_now())
    if any(ticket.present_until <= now for ticket in stale):
        hub.nudge(topics.MATCHMAKING)


def step_away(user_id: int) -> None:
    """For a closed page. Its tickets keep their place until they lapse, in case it is a reload."""
    live().filter(user=user_id).update(present_until=clock.utcnow())


def forget_old_tickets() -> None:
    """They hold the hash of an address, which nothing needs once the round is over."""
    Ticket.objects.filter(lapses_at__lt=clock.utcnow() - _KEPT).delete()
