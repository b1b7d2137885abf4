"""Hands due verdicts to Celery: fresh ones at once, and the others a few at a time."""

from datetime import datetime, timedelta
from typing import Any

from celery.exceptions import OperationalError as BrokerError
from django.db.models import QuerySet

from games.bench import roster
from games.bench.docket import Docket
from games.bench.holds import Holds
from games.bench.models import Hold, Member, Urgency
from turinggame.core import clock
from turinggame.core.hub import hub

# Of one judge and challenge.
OUT_AT_ONCE = 20

_FIRST_RETRY, _LAST_RETRY = 10, 300
_FRESH_AT_ONCE = 200
# SQLite has one write lock, and every live message waits for it.
_LABELS_AT_ONCE = 500


def queue_due(docket: Docket[Any]) -> None:
    """Queues the new rows, and again those whose task or worker may have been lost."""
    now = clock.utcnow()
    fresh = docket.waiting(urgency=Urgency.FRESH, queue_at__lte=now).order_by("queue_at", "pk")
    if _queue(docket, fresh, _FRESH_AT_ONCE, now) == _FRESH_AT_ONCE:
        hub.nudge(docket.topic)
    _shelve_overflow(docket, now)
    lines = docket.waiting(urgency__gt=Urgency.FRESH).values_list("urgency", "judge", "challenge")
    if found := sorted(lines.distinct()):
        members, holds = {each.member.slug: each.member for each in roster.everyone()}, Holds()
        for urgency, slug, challenge in found:
            line = docket.waiting(urgency=urgency, judge=slug, challenge=challenge)
            hold = holds.on(members.get(slug) or Member(slug), challenge, urgency)
            is_in_doubt = (slug, challenge) in holds.outages
            _label(docket, line, hold or (Hold.OUTAGE if is_in_doubt else ""))
            if hold is None:
                # One verdict is enough to learn whether an outage is over.
                _top_up(docket, line, 1 if is_in_doubt else OUT_AT_ONCE, now)


def forget_queue(docket: Docket[Any]) -> None:
    """For a server that starts with an empty broker, and knows that no other worker holds a claim."""
    now = clock.utcnow()
    docket.waiting(queue_at__gt=now).update(queue_at=now, claim="")


def _shelve_overflow(docket: Docket[Any], now: datetime) -> None:
    """What an earlier day's cap held up joins the backlog, or it would take this day's from fresh rounds."""
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    overflow = docket.waiting(urgency=Urgency.SOON, waits_for=Hold.CAP, queue_at__lt=midnight)
    if overflow.exists():
        overflow.update(urgency=Urgency.BACKLOG)


def _top_up(docket: Docket[Any], line: QuerySet[Any], most: int, now: datetime) -> None:
    """The latest first, since someone may still be looking at it."""
    room = most - line.filter(times_queued__gt=0, queue_at__gt=now).count()
    if room > 0:
        _queue(docket, line.filter(queue_at__lte=now).order_by("-pk"), room, now)


def _queue(docket: Docket[Any], due: QuerySet[Any], most: int, now: datetime) -> int:
    rows = list(due.values_list("pk", "times_queued")[:most])
    for times in {times for _, times in rows}:
        later = now + timedelta(seconds=min(_LAST_RETRY, _FIRST_RETRY * 2 ** min(times, 10)))
        ids = [pk for pk, its_times in rows if its_times == times]
        # A claim that is still being renewed is no longer due, and stays.
        if due.filter(pk__in=ids, times_queued=times).update(
            times_queued=times + 1, queue_at=later, claim=""
        ):
            try:
                for pk in ids:
                    docket.queue(pk)
            except BrokerError:
                # They go as soon as it is back, however long it has been away.
                docket.waiting(pk__in=ids, claim="").update(times_queued=times, queue_at=now)
                raise
    return len(rows)


def _label(docket: Docket[Any], line: QuerySet[Any], waits_for: str) -> None:
    if ids := list(
        line.exclude(waits_for=waits_for).order_by("-pk").values_list("pk", flat=True)[:_LABELS_AT_ONCE]
    ):
        docket.waiting(pk__in=ids).update(waits_for=waits_for)
