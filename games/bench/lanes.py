"""Where a worker does a verdict's task: on threads of that judge's own, so that none can hold up another.

The task itself ends at once and frees Celery's thread. What a lane loses is a row, and is queued again.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from celery import current_task
from django.db import Error, connection

from games.bench import giving, hearing
from games.bench.chamber import Chamber
from games.bench.docket import Docket
from games.bench.models import BenchVerdict, Member, Urgency
from turinggame.core.chores import first_line

log = logging.getLogger(__name__)

# Built-in judges think in these. The second is the backlog's, and leaves once that is done.
FRONT, BACK = Chamber(niceness=3, idle_seconds=1800), Chamber(niceness=10, idle_seconds=15)

_THREADS, _OUTSIDE_THREADS = 2, 4
# The backlog takes a third of one core at most.
_REST_FACTOR = 2


class Lane:
    """It has threads only while it has work, and holds a verdict once however often that is queued."""

    def __init__(self, threads: int, hear: giving.Hear, rest_factor: float = 0) -> None:
        self._free, self._hear, self._rest_factor = threads, hear, rest_factor
        self._lock = threading.Lock()
        self._line: deque[tuple[Docket[Any], int, int]] = deque()

    def add(self, docket: Docket[Any], row: BenchVerdict) -> None:
        job = (docket, row.pk, row.urgency)
        with self._lock:
            if job not in self._line:
                self._line.appendleft(job) if row.attempts else self._line.append(job)
            if not self._free:
                return
            self._free -= 1
        threading.Thread(target=self._work, name="verdicts", daemon=True).start()

    def _work(self) -> None:
        # Only a few of those that are not fresh are queued at once.
        may_have_more = set()
        while job := self._next():
            docket, pk, urgency = job
            began = time.monotonic()
            _logging_faults(partial(giving.give, docket, pk, self._hear))
            time.sleep(min(10, self._rest_factor * (time.monotonic() - began)))
            if urgency != Urgency.FRESH:
                may_have_more.add(docket)
        connection.close()
        for docket in may_have_more:
            docket.wake()

    def _next(self) -> tuple[Docket[Any], int, int] | None:
        with self._lock:
            if self._line:
                return self._line.popleft()
            self._free += 1
            return None


def take(docket: Docket[Any], pk: int) -> None:
    """The body of a verdict's task. Called as a plain function, it gives the verdict before it returns."""
    if not current_task or current_task.request.called_directly:
        giving.give(docket, pk)
    elif row := docket.waiting(pk=pk, claim="").first():
        _lane_for(row).add(docket, row)


def _heard_in(chamber: Chamber) -> giving.Hear:
    return partial(chamber.call, f"{hearing.__name__}.hear")


_lanes: dict[tuple[str, str, int], Lane] = {}
_backlog = Lane(1, _heard_in(BACK), _REST_FACTOR)


def _lane_for(row: BenchVerdict) -> Lane:
    if Member.objects.filter(slug=row.judge).exclude(base_url="").exists():
        lane = Lane(_OUTSIDE_THREADS, hearing.hear)
    elif row.urgency == Urgency.BACKLOG or row.attempts:
        # One that may have killed its process is tried where it can take no other verdict with it.
        return _backlog
    else:
        lane = Lane(_THREADS, _heard_in(FRONT))
    return _lanes.setdefault((row.judge, row.challenge, row.urgency), lane)


def _logging_faults(work: Callable[[], None]) -> None:
    try:
        work()
    except Error as error:
        log.warning("A verdict waits for the database: %s", first_line(error))
        connection.close()
    except Exception:
        log.exception("A verdict could not be given, and will be tried again")
