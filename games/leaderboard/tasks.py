"""Refits the boards in Celery when the results have changed, once however many processes notice."""

import time
from datetime import timedelta

from celery import shared_task

from games.leaderboard.models import Refit
from games.live import selectors, topics
from turinggame.core import clock
from turinggame.core.child import run_in_child
from turinggame.core.hub import hub

CHECK_SECONDS = 1
_TIME_LIMIT = 300
# A task that has not begun by then is taken for lost.
_QUEUE_LIMIT = timedelta(seconds=20)
# Refits take a third of one core at most.
_REST_FACTOR = 2


def queue_if_stale() -> None:
    now = clock.utcnow()
    refit, _ = Refit.objects.get_or_create(pk=1, defaults={"not_before": now})
    if refit.revision == selectors.results_revision() or refit.not_before > now:
        return
    if Refit.objects.filter(not_before=refit.not_before).update(not_before=now + _QUEUE_LIMIT):
        refit_boards.apply_async(expires=_QUEUE_LIMIT.total_seconds())


def forget_claim() -> None:
    """For a server that knows it is the only one, so that no refit can be running."""
    Refit.objects.update(not_before=clock.utcnow())


@shared_task(name="leaderboard.refit_boards")
def refit_boards() -> None:
    revision, began = selectors.results_revision(), time.monotonic()
    Refit.objects.update(not_before=clock.utcnow() + timedelta(seconds=_TIME_LIMIT))
    try:
        run_in_child("games.leaderboard.refit:refit", _TIME_LIMIT)
        Refit.objects.update(revision=revision)
    finally:
        rest = timedelta(seconds=_REST_FACTOR * (time.monotonic() - began))
        Refit.objects.update(not_before=clock.utcnow() + rest)
    hub.notify(topics.EVERYONE, {"type": "board"})
