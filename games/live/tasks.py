"""AI verdicts, in Celery. Each is a row first, so a task that is lost or repeated does no harm."""

import logging
from datetime import timedelta
from typing import Any

from celery import shared_task
from django.db.models import QuerySet

from games.live import log, records, topics
from games.live.models import AiVerdict
from games.rules.projection import transcript_of
from judges import bench
from judges.explanations import explanation_of
from judges.protocol import PROTOCOL_VERSION, Opinion
from turinggame.core import clock
from turinggame.core.hub import hub
from turinggame.core.transcript import Transcript

logger = logging.getLogger(__name__)

_FIRST_RETRY, _LAST_RETRY = 10, 300
_QUEUED_AT_ONCE = 200


def queue_due() -> None:
    """Queues the new rows, and again those whose task may have been lost."""
    now = clock.utcnow()
    rows = _waiting().filter(queue_at__lte=now).order_by("queue_at").values_list("pk", "times_queued")
    due = list(rows[:_QUEUED_AT_ONCE])
    for pk, times in due:
        later = now + timedelta(seconds=min(_LAST_RETRY, _FIRST_RETRY * 2 ** min(times, 10)))
        if _waiting().filter(pk=pk, times_queued=times).update(times_queued=times + 1, queue_at=later):
            give_ai_verdict.delay(pk)
    if len(due) == _QUEUED_AT_ONCE:
        hub.nudge(topics.JUDGING)


def forget_queue() -> None:
    """For a start with an empty broker."""
    _waiting().update(queue_at=clock.utcnow())


@shared_task(name="live.give_ai_verdict")
def give_ai_verdict(verdict_id: int) -> None:
    verdict = _waiting().filter(pk=verdict_id).select_related("witness").first()
    if verdict is None:
        return
    table, events = log.load(verdict.witness.round_id)
    outcome = _ask(verdict.judge, transcript_of(table.setup, verdict.witness.number, events))
    if _waiting().filter(pk=verdict_id).update(**outcome):
        records.publish(table.match_id)
        for occupant in table.occupants:
            if occupant.user_id is not None:
                topics.tell_result_changed(occupant.user_id, occupant.seat_id)


def _waiting() -> QuerySet[AiVerdict]:
    return AiVerdict.objects.filter(state=AiVerdict.State.WAITING)


def _ask(slug: str, transcript: Transcript) -> dict[str, Any]:
    judge = next((j for j in bench.installed() if j.slug == slug and j.protocol == PROTOCOL_VERSION), None)
    if judge is None:
        return {"state": AiVerdict.State.FAILED, "reason": "This judge is no longer installed."}
    try:
        answer = judge.judge(transcript)
        outcome = {"judge_version": judge.version, "reason": answer.reason}
        if not isinstance(answer, Opinion):
            return outcome | {"state": AiVerdict.State.ABSTAINED}
        if not 0 <= answer.p_human <= 1:
            raise ValueError(f"{answer.p_human} is not a probability")
        return {
            **outcome,
            "state": AiVerdict.State.GIVEN,
            "p_human": answer.p_human,
            "explanation": explanation_of(answer),
        }
    except Exception:
        logger.exception("The AI judge %s failed", slug)
        return {"state": AiVerdict.State.FAILED, "reason": "This judge failed on this round."}
