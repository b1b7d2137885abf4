"""Deletes clips: when their time is up, and when their speaker asks. Safe to repeat, in any process."""

from django.db.models import F, Q, QuerySet

from games.judging.erasing import erase_reasons_on_items_of, erase_reasons_on_seats
from games.live import keeping, log
from games.live.models import Clip, Seat
from games.live.turns import turns_of
from games.privacy import scrubbing
from games.recorded.speech.erasing import erase_seats
from games.rules.events import Finished
from turinggame.core import clock
from turinggame.core.db import exclusively
from turinggame.core.hub import hub

TOPIC = "clips"
CHECK_SECONDS = 5

_LOCK = "clips"
# SQLite has one write lock, and every live message waits for it.
_CLIPS_AT_ONCE = 20
# In one sweep, which shares its thread with other chores.
_ROUNDS, _BATCHES = 20, 10


def sweep() -> None:
    unsettled = Clip.objects.filter(expires_at=None, seat__round__finished_at__isnull=False)
    rounds = list(unsettled.values_list("seat__round", flat=True).distinct()[:_ROUNDS])
    for round_id in rounds:
        _settle(round_id)
    now = clock.utcnow()
    over = Clip.objects.filter(expires_at__lte=now, seat__round__finished_at__isnull=False)
    abandoned = Clip.objects.filter(
        Q(expires_at=None) | Q(expires_at__lte=now),
        seat__round__finished_at=None,
        seat__round__started_at__lte=now - keeping.ABANDONED_AFTER,
    )
    has_more = [all(_erase_some(clips) for _ in range(_BATCHES)) for clips in (over, abandoned)]
    if any(has_more) or len(rounds) == _ROUNDS:
        hub.nudge(TOPIC)


def erase(clips: QuerySet[Clip]) -> None:
    """In a round that is still open they are only marked, as a clip that went would show whose it was."""
    with exclusively(_LOCK):
        clips.filter(seat__round__finished_at=None).update(expires_at=F("created_at"))
    while _erase_some(clips.filter(seat__round__finished_at__isnull=False)):
        pass


def _settle(round_id: int) -> None:
    """Dates a finished round's clips, and deletes any whose turn was never stored."""
    table, events = log.load(round_id)
    seats = Seat.objects.filter(round=round_id)
    finished_at = clock.as_datetime(next(event.at for event in events if isinstance(event, Finished)))
    spoken = {turn.clip_id for n in range(len(table.occupants)) for turn in turns_of(table.setup, n, events)}
    with exclusively(_LOCK):
        clips = Clip.objects.filter(seat__in=seats, expires_at=None)
        if clips.exclude(pk__in=spoken).delete()[0]:
            scrubbing.note_deletion()
        clips.filter(seat__in=keeping.kept(seats)).update(expires_at=F("created_at") + keeping.lifetime())
        clips.update(expires_at=finished_at + keeping.GRACE)


def _erase_some(clips: QuerySet[Clip]) -> bool:
    """Whether there were any."""
    rows = list(clips.values_list("pk", "seat", "seat__agent")[:_CLIPS_AT_ONCE])
    if rows:
        with exclusively(_LOCK):
            Clip.objects.filter(pk__in=[pk for pk, _, _ in rows]).delete()
            if people := {seat for _, seat, agent in rows if agent is None}:
                erase_seats(people)
                erase_reasons_on_items_of(people)
                erase_reasons_on_seats(people)
        scrubbing.note_deletion()
    return bool(rows)
