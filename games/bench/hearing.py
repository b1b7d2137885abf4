"""Puts a witness before a judge. It writes nothing, and answers in JSON, so that any process may do it."""

import json
import logging
from typing import Any, TypedDict

from django.db import InterfaceError, OperationalError, connection
from django.utils.module_loading import import_string

from games.bench import roster
from games.bench.docket import Docket
from games.bench.models import BenchVerdict
from games.bench.roster import Seated
from judges.explanations import explanation_of
from judges.protocol import Abstention, NotNow, Opinion
from judges.zeroshot.errors import NoVerdict
from turinggame.core.chores import first_line

log = logging.getLogger(__name__)

State = BenchVerdict.State

ERASED = "What they said has been erased, so there is nothing to judge."
KEPT_HERE = "This is not sent to a model outside the site."
FAILED = "This judge failed on this round."
NOT_INSTALLED = "This judge is no longer installed."
LOST_KEY = "Its key cannot be read, since the site's secret key has changed. Enter the key again."

_MOST_REASON_CHARS = 2000


class Heard(TypedDict, total=False):
    # Of the verdict's row. There are none where the judge said "not now".
    fields: dict[str, Any]
    # For the operator.
    error: str
    retry_seconds: float | None
    is_unasked: bool


def hear(docket_name: str, pk: int) -> Heard:
    try:
        return _hear(import_string(docket_name)(), pk)
    except NotNow as refusal:
        return {"error": _storable(refusal.reason), "retry_seconds": refusal.seconds}
    except (OperationalError, InterfaceError):
        connection.close()
        return {"error": "The database could not be read.", "retry_seconds": None}
    except Exception as error:
        if not isinstance(error, NoVerdict):
            log.exception("An AI judge failed")
        return {"fields": {"state": State.FAILED, "reason": FAILED}, "error": _storable(first_line(error))}


def check_key(seated: Seated) -> None:
    if roster.key_of(seated.member) is None:
        raise NotNow(LOST_KEY)


def _hear(docket: Docket[Any], pk: int) -> Heard:
    row = docket.rows().filter(pk=pk).first()
    seated = row and roster.find(row.judge)
    if not seated:
        return _unasked(State.FAILED, NOT_INSTALLED)
    if seated.is_outside and not docket.may_leave_the_site(row):
        return _unasked(State.ABSTAINED, KEPT_HERE)
    check_key(seated)
    exhibit = docket.exhibit(row)
    if exhibit is None:
        return _unasked(State.ABSTAINED, ERASED)
    judge, taught = seated.at_work()
    fields = _fields_of(judge.judge(exhibit))
    is_trained_on = docket.origin(row).is_among(taught, getattr(judge, "card", {}))
    return {"fields": fields | {"judge_version": judge.version[:80], "is_trained_on": is_trained_on}}


def _fields_of(answer: Opinion | Abstention) -> dict[str, Any]:
    reason = _storable(answer.reason)
    if not isinstance(answer, Opinion):
        return {"state": State.ABSTAINED, "reason": reason}
    if not 0 <= answer.p_human <= 1:
        raise ValueError(f"{answer.p_human} is not a probability")
    # A judge may use numpy's numbers, and no database takes a NaN in JSON.
    explanation = json.loads(json.dumps(explanation_of(answer), allow_nan=False, default=lambda n: n.item()))
    return {
        "state": State.GIVEN,
        "reason": reason,
        "p_human": float(answer.p_human),
        "explanation": explanation,
    }


def _unasked(state: str, reason: str) -> Heard:
    return {"fields": {"state": state, "reason": reason}, "is_unasked": True}


def _storable(text: str) -> str:
    """PostgreSQL takes no NUL, and neither database takes half of a surrogate pair."""
    return text[:_MOST_REASON_CHARS].replace("\0", "").encode(errors="replace").decode()
