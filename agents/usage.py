"""Counts an agent's calls in the database, so that its cap holds across processes and restarts."""

from datetime import timedelta

from django.db.models import F, QuerySet

from agents.models import DailyUsage
from agents.owned.budget import MOST_TOKENS_A_CALL
from turinggame.core import clock

_FAILURES_TO_PAUSE = 3
_PAUSE = timedelta(minutes=5)


def today(agent_id: int) -> DailyUsage:
    return _today(agent_id).first() or DailyUsage()


def take_call(agent_id: int, cap: int) -> bool:
    """Counts a call before it is made, since one that fails or is cancelled may be billed too."""
    row, _ = DailyUsage.objects.get_or_create(agent_id=agent_id, day=clock.utcnow().date())
    return bool(DailyUsage.objects.filter(pk=row.pk, calls__lt=cap).update(calls=F("calls") + 1))


def record_success(agent_id: int, tokens: int) -> None:
    _today(agent_id).update(tokens=F("tokens") + min(tokens, MOST_TOKENS_A_CALL), failures_in_a_row=0)


def record_failure(agent_id: int, cause: str) -> None:
    _today(agent_id).update(
        failures_in_a_row=F("failures_in_a_row") + 1, failure=cause[:200], failed_at=clock.utcnow()
    )


def forget_failures(agent_id: int) -> None:
    _today(agent_id).update(failures_in_a_row=0)


def is_paused(usage: DailyUsage) -> bool:
    """An agent that keeps failing sits out for a while, or its partners would meet only silence."""
    recently = usage.failed_at is not None and clock.utcnow() - usage.failed_at < _PAUSE
    return recently and usage.failures_in_a_row >= _FAILURES_TO_PAUSE


def _today(agent_id: int) -> QuerySet[DailyUsage]:
    return DailyUsage.objects.filter(agent_id=agent_id, day=clock.utcnow().date())
