"""Long work, as rows that Celery runs: one of each kind at a time, and again after a lost worker.

A handler takes the `Job`, may `report` as it goes, and returns the job's result. It may be run more than
once, so it must not repeat what it has done. A GameError fails the job with that message.
"""

import logging
import subprocess
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import timedelta
from importlib import import_module
from typing import Any, NoReturn

from celery import shared_task
from django.db import transaction
from django.db.models import Q, QuerySet

from games.recorded import job_files
from games.recorded.models import Job
from turinggame.accounts.models import User
from turinggame.core import clock
from turinggame.core.child import run_in_child
from turinggame.core.db import exclusively
from turinggame.core.errors import GameError
from turinggame.core.hub import hub
from turinggame.core.renewing import renewed

log = logging.getLogger(__name__)

TOPIC = "jobs"
CHECK_SECONDS = 5
OPEN = (Job.State.WAITING, Job.State.RUNNING)

_LEASE = timedelta(seconds=30)
_MOST_ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class Kind:
    handler: str
    # Its time limit in a child process. None runs it on the worker's thread, for work that only waits.
    seconds: float | None


KINDS = {
    "pack": Kind("games.recorded.packs.handlers:run", 2 * 3600),
    "builtin_answers": Kind("games.recorded.machines.handlers:answer_with_builtin", 3600),
    "agent_answers": Kind("games.recorded.machines.handlers:answer_with_agent", None),
    "voice_rounds": Kind("games.recorded.speech.harvesting:run", 1800),
    "speech_upload": Kind("games.recorded.machines.speech_files:perform", 1800),
    "benchmark": Kind("games.recorded.machines.handlers:benchmark", 1800),
}


class Stopped(Exception):
    """The job was cancelled, or another worker has taken it over."""


@transaction.atomic
def start(kind: str, owner: User | None, terms: dict[str, Any], upload: bytes | None = None) -> Job:
    job = Job.objects.create(kind=kind, owner=owner, terms=terms, due_at=clock.utcnow())
    if upload is not None:
        job_files.write(job, job_files.UPLOAD, upload)
    transaction.on_commit(wake)
    return job


def wake() -> None:
    """Not a nudge, which would not reach the web process from a scaled worker."""
    hub.notify(TOPIC, None)


def cancel(job: Job) -> None:
    """A running one stops at its next `report`, and keeps its lease until then, so that no other joins it."""
    row, now = Job.objects.filter(pk=job.pk), clock.utcnow()
    cancelled = {"state": Job.State.CANCELLED, "finished_at": now, "message": ""}
    if row.filter(state=Job.State.WAITING).update(due_at=now, **cancelled):
        job_files.forget(row, job_files.UPLOAD)
    else:
        row.filter(state=Job.State.RUNNING).update(**cancelled)


def report(job: Job, done: int, total: int, message: str = "") -> None:
    """Raises Stopped."""
    if not _ours(job).update(done=done, total=total, message=message):
        raise Stopped


def wait_again(job: Job, lead: timedelta) -> NoReturn:
    """Ends this turn of a running job. It goes behind the others, or ahead by `lead`. Raises Stopped."""
    _ours(job).update(state=Job.State.WAITING, attempts=0, due_at=clock.utcnow() - lead)
    raise Stopped


def queue_due() -> None:
    now = clock.utcnow()
    for kind in set(Job.objects.filter(state__in=OPEN, due_at__lte=now).values_list("kind", flat=True)):
        with exclusively(TOPIC):
            if Job.objects.filter(kind=kind, due_at__gt=now).exists():
                continue
            unfinished = Job.objects.filter(kind=kind, state__in=OPEN)
            first = unfinished.order_by("due_at").values_list("pk", flat=True).first()
            unfinished.filter(pk=first).update(state=Job.State.WAITING, due_at=now + _LEASE)
        if first:
            run_job.delay(first)


def forget_queue() -> None:
    """For a server that knows it is the only one, so that no job can be running. A restart is no fault."""
    now = clock.utcnow()
    Job.objects.filter(Q(state__in=OPEN) | Q(due_at__gt=now)).update(due_at=now, attempts=0)


@shared_task(name="recorded.run_job")
def run_job(job_id: str) -> None:
    waiting = Job.objects.filter(pk=job_id, state=Job.State.WAITING)
    job = waiting.only("kind", "attempts").first()
    if job is None:
        return
    job.attempts += 1
    if not waiting.update(state=Job.State.RUNNING, attempts=job.attempts, due_at=clock.utcnow() + _LEASE):
        return
    try:
        if job.attempts > _MOST_ATTEMPTS:
            _end(_ours(job), Job.State.FAILED, message="Its worker stopped each time that it was tried.")
        else:
            with _lease_kept(job):
                _run(job)
    finally:
        ended = Job.objects.filter(pk=job.pk).exclude(state__in=OPEN)
        ended.update(due_at=clock.utcnow())
        job_files.forget(ended, job_files.UPLOAD)
        wake()


def perform(job_id: str, attempt: str) -> None:
    job = Job.objects.filter(pk=job_id, attempts=int(attempt)).first()
    if job is None:
        return
    module, _, name = KINDS[job.kind].handler.partition(":")
    try:
        result = getattr(import_module(module), name)(job)
    except Stopped:
        return
    except GameError as error:
        _end(_ours(job), Job.State.FAILED, message=error.message)
    else:
        _end(_ours(job), Job.State.DONE, message="", result=result)


def _run(job: Job) -> None:
    seconds = KINDS[job.kind].seconds
    try:
        if seconds is None:
            perform(job.pk, str(job.attempts))
        else:
            run_in_child(f"{__name__}:perform", seconds, job.pk, str(job.attempts))
    except subprocess.TimeoutExpired:
        _end(_ours(job), Job.State.FAILED, message="It ran past its time limit.")
    except Exception:
        log.exception("A %s job failed", job.kind)
        _end(_ours(job), Job.State.FAILED, message="It failed on the site's side. The site's log says why.")


def _ours(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts)


def _end(jobs: QuerySet[Job], state: str, **fields: Any) -> None:
    jobs.update(state=state, finished_at=clock.utcnow(), **fields)


def _lease_kept(job: Job) -> AbstractContextManager[None]:
    held = Job.objects.filter(
        pk=job.pk, attempts=job.attempts, state__in=(Job.State.RUNNING, Job.State.CANCELLED)
    )
    return renewed(lambda: held.update(due_at=clock.utcnow() + _LEASE), _LEASE.total_seconds() / 3)
