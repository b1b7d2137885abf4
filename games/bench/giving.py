"""Gives one verdict, exactly once however often its task comes."""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet

from games.bench import claims, hearing, holds, roster
from games.bench.chamber import Died
from games.bench.docket import Docket
from games.bench.hearing import Heard
from games.bench.holds import Holds
from games.bench.models import BenchVerdict, Hold, Urgency
from judges.protocol import NotNow
from turinggame.core import clock
from turinggame.core.db import exclusively

MOST_ATTEMPTS = 3
KEPT_DYING = "This judge stopped its worker each time that it was tried on this."

# A refusal that comes sooner than this ran no model, and so cost nothing.
_FREE_REFUSAL_SECONDS = 10
# For a verdict that has been counted and refused twice, which could otherwise spend the cap by itself.
_COSTLY_REST = timedelta(hours=6)
_LANDING_TRIES, _LANDING_PAUSE = 15, 2

Hear = Callable[[str, int], Heard]


def give(docket: Docket[Any], pk: int, hear: Hear = hearing.hear) -> None:
    row = docket.waiting(pk=pk, claim="").first()
    if row is None:
        return
    seated = roster.find(row.judge)
    if seated is None:
        _land(docket, row, _failure(hearing.NOT_INSTALLED))
    elif row.attempts >= MOST_ATTEMPTS:
        _land(docket, row, _failure(KEPT_DYING) | {"error": KEPT_DYING})
    elif hold := Holds().on(seated.member, row.challenge, row.urgency):
        _put_off(docket, row, docket.waiting(pk=pk, claim=""), hold)
    else:
        try:
            claim = claims.take(docket, row, seated.member)
        except claims.CapSpent:
            _put_off(docket, row, docket.waiting(pk=pk, claim=""), Hold.CAP)
            return
        if claim:
            with claim.kept():
                _ask(docket, row, claim, hear)


def _ask(docket: Docket[Any], row: BenchVerdict, claim: claims.Claim, hear: Hear) -> None:
    began = time.monotonic()
    try:
        heard = hear(docket.name, row.pk)
    except Died:
        # The attempt stays counted.
        claim.row.update(claim="", times_queued=0, queue_at=clock.utcnow())
        docket.wake()
        return
    is_refusal = "fields" not in heard
    is_free = heard.get("is_unasked") or (is_refusal and time.monotonic() - began < _FREE_REFUSAL_SECONDS)
    if is_free:
        with transaction.atomic():
            holds.refund(row.judge, claim.counted_on)
            claim.row.update(counted_on=None)
    if is_refusal:
        is_costly = row.counted_on is not None and not is_free
        _wait_out(docket, row, claim, NotNow(heard["error"], heard["retry_seconds"]), is_costly)
    else:
        _land_patiently(docket, row, heard)


def _wait_out(
    docket: Docket[Any], row: BenchVerdict, claim: claims.Claim, refusal: NotNow, is_costly: bool
) -> None:
    retry_at = holds.note_outage(row.judge, row.challenge, refusal)
    _note_error(docket, row, refusal.reason)
    # Any other verdict goes first next time, in case it is this one that the judge cannot get through.
    has_others = docket.waiting(judge=row.judge, challenge=row.challenge).exclude(pk=row.pk).exists()
    behind = max(retry_at - clock.utcnow(), timedelta(seconds=10)) if has_others else timedelta()
    if is_costly:
        behind = _COSTLY_REST
    _put_off(docket, row, claim.row, Hold.OUTAGE, attempts=0, queue_at=retry_at + behind)


def _put_off(docket: Docket[Any], row: BenchVerdict, still: QuerySet[Any], hold: Hold, **fields: Any) -> None:
    """It leaves the fresh rows, so that however many pile up, they stand before no later round's."""
    parked = {
        "claim": "",
        "times_queued": 0,
        "queue_at": clock.utcnow(),
        "urgency": max(row.urgency, Urgency.SOON),
    }
    if still.update(waits_for=hold, **parked | fields) and row.waits_for != hold:
        docket.tell(row)


def _land_patiently(docket: Docket[Any], row: BenchVerdict, heard: Heard) -> None:
    """The answer may have been paid for, so it waits a while for a database that is away."""
    for _ in range(_LANDING_TRIES):
        try:
            _land(docket, row, heard)
            return
        except (OperationalError, InterfaceError):
            connection.close()
            time.sleep(_LANDING_PAUSE)
    _land(docket, row, heard)


def _land(docket: Docket[Any], row: BenchVerdict, heard: Heard) -> None:
    """The first answer stands, even from a worker that stalled and lost its claim."""
    fields, was_asked = heard["fields"], not heard.get("is_unasked")
    with exclusively(docket.lock):
        if was_asked and docket.is_erased(row):
            fields = fields | {"reason": None}
        if not docket.waiting(pk=row.pk).update(claim="", waits_for="", attempts=0, **fields):
            return
        docket.publish(row)
        # A judge can abstain without its model, so that ends no outage.
        is_back = "p_human" in fields and holds.end_outage(row.judge, row.challenge)
        if "error" in heard:
            _note_error(docket, row, heard["error"])
    docket.tell(row)
    if is_back:
        docket.wake()


def _note_error(docket: Docket[Any], row: BenchVerdict, error: str) -> None:
    if not docket.is_secret(row):
        holds.note_error(row.judge, error)


def _failure(reason: str) -> Heard:
    return {"fields": {"state": BenchVerdict.State.FAILED, "reason": reason}, "is_unasked": True}
