"""Runs a judge over past rounds and items. It holds no worker: a chore keeps a few rows waiting."""

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from games.bench import roster
from games.bench.models import BenchVerdict, Urgency
from games.bench.roster import Seated
from games.judging import asking
from games.judging.dockets import DOCKETS, rerank, wake_all
from games.judging.models import Backfill
from turinggame.core import clock
from turinggame.core.errors import Conflict
from turinggame.core.hub import hub

TOPIC = "backfills"
CHECK_SECONDS = 3

_BATCH = 100
# Those that wait out an outage of one challenge must not stop the others, nor pile up without end.
_MOST_HELD = 500
_NO_BOUND = 2**62


def start(seated: Seated) -> None:
    """It also tries again where the judge had failed. Starting one that is running does nothing."""
    slug = seated.member.slug
    if seated.member.is_paused:
        raise Conflict("This judge is paused. Resume it first.", "paused")
    if _running().filter(judge=slug).exists():
        return
    unasked = asking.unjudged_seats(seated).count() + asking.unjudged_sides(seated).count()
    again = {"urgency": Urgency.BACKLOG, "times_queued": 0, "queue_at": clock.utcnow()}
    with transaction.atomic():
        for docket in DOCKETS:
            failed = docket.rows().filter(judge=slug, state=BenchVerdict.State.FAILED)
            failed.update(state=BenchVerdict.State.WAITING, **again)
        asked, _ = _waiting(slug)
        fields = {"rounds_below": _NO_BOUND, "sides_below": _NO_BOUND, "total": asked + unasked}
        Backfill.objects.update_or_create(
            judge=slug, defaults={"state": Backfill.State.RUNNING, "asked": asked, "done": 0, **fields}
        )
    hub.nudge(TOPIC)


@transaction.atomic
def cancel(slug: str) -> None:
    """The verdicts that have been given stay, and those being given still land."""
    if _running().filter(judge=slug).update(state=Backfill.State.CANCELLED):
        for docket in DOCKETS:
            unasked = docket.waiting(judge=slug, urgency=Urgency.BACKLOG, claim="")
            # Only one that had failed has a reason.
            unasked.filter(reason__isnull=False).update(state=BenchVerdict.State.FAILED, waits_for="")
            unasked.delete()
        rerank(slug)


def feed() -> None:
    for backfill in _running():
        if seated := roster.find(backfill.judge):
            _feed(backfill, seated)
        else:
            cancel(backfill.judge)


def _running() -> QuerySet[Backfill]:
    return Backfill.objects.filter(state=Backfill.State.RUNNING)


def _waiting(slug: str) -> tuple[int, int]:
    """The judge's backlog, and how much of it is held."""
    counts = [
        docket.waiting(judge=slug, urgency=Urgency.BACKLOG).aggregate(
            all=Count("pk"), held=Count("pk", filter=~Q(waits_for=""))
        )
        for docket in DOCKETS
    ]
    return sum(each["all"] for each in counts), sum(each["held"] for each in counts)


def _feed(backfill: Backfill, seated: Seated) -> None:
    # Of several web processes, only the first to move it on does.
    as_read = _running().filter(judge=backfill.judge, asked=backfill.asked)
    waiting, held = _waiting(backfill.judge)
    if (done := max(0, backfill.asked - waiting)) != backfill.done:
        as_read.update(done=done)
    if backfill.rounds_below or backfill.sides_below:
        if waiting - held < _BATCH and held < _MOST_HELD:
            _ask_more(backfill, seated, as_read)
    elif not waiting and as_read.update(state=Backfill.State.DONE, total=backfill.asked):
        rerank(backfill.judge)


def _ask_more(backfill: Backfill, seated: Seated, as_read: QuerySet[Backfill]) -> None:
    """The latest first, since a voice round's clips do not last."""
    past = asking.unjudged_seats(seated).filter(round__lt=backfill.rounds_below).order_by("-round_id")
    seats = list(past.values_list("pk", "round__medium", "round")[:_BATCH])
    stored = asking.unjudged_sides(seated).filter(pk__lt=backfill.sides_below).order_by("-pk")
    sides = list(stored.values_list("pk", "item__deck")[:_BATCH])
    asked = backfill.asked + len(seats) + len(sides)
    bounds = {
        # Its last round may have another witness.
        "rounds_below": seats[-1][2] + 1 if len(seats) == _BATCH else 0,
        "sides_below": sides[-1][0] if len(sides) == _BATCH else 0,
    }
    with transaction.atomic():
        if as_read.update(asked=asked, total=max(asked, backfill.total), **bounds):
            asking.for_seats(seated, [(pk, medium) for pk, medium, _ in seats])
            asking.for_sides([seated], sides, Urgency.BACKLOG)
    wake_all()
