"""Why a judge's verdicts must wait: a pause, an outage, or a daily cap that is spent."""

import math
from datetime import date, datetime, timedelta

from django.db.models import F

from games.bench.models import DailyUse, Hold, Member, Outage, Urgency
from judges.protocol import NotNow
from turinggame.core import clock

_FIRST_RETRY, _LAST_RETRY = 5, 300
# For a judge that says when to come back.
_LONGEST_ASKED = 3600
_MOST_ERROR_CHARS = 500


class Holds:
    """As they stand now, in two queries."""

    def __init__(self) -> None:
        self._now = clock.utcnow()
        self.outages = {(outage.judge, outage.challenge): outage for outage in Outage.objects.all()}
        self.used = dict(DailyUse.objects.filter(day=today()).values_list("judge", "verdicts"))

    def on(self, member: Member, challenge: str, urgency: int) -> Hold | None:
        if member.is_paused:
            return Hold.PAUSED
        if self.used.get(member.slug, 0) >= allowance(member, urgency):
            return Hold.CAP
        outage = self.outages.get((member.slug, challenge))
        return Hold.OUTAGE if outage and outage.retry_at > self._now else None


def today() -> date:
    return clock.utcnow().date()


def allowance(member: Member, urgency: int) -> float:
    """The backlog stops at half of the cap, so that it leaves some for the day's rounds."""
    if member.daily_cap is None:
        return math.inf
    return math.ceil(member.daily_cap / 2) if urgency == Urgency.BACKLOG else member.daily_cap


def spend(member: Member, day: date, urgency: int) -> bool:
    """One conditional UPDATE, so that no number of workers can pass the cap together."""
    DailyUse.objects.bulk_create([DailyUse(judge=member.slug, day=day)], ignore_conflicts=True)
    use = DailyUse.objects.filter(judge=member.slug, day=day)
    if member.daily_cap is not None:
        use = use.filter(verdicts__lt=allowance(member, urgency))
    return bool(use.update(verdicts=F("verdicts") + 1))


def refund(slug: str, day: date) -> None:
    DailyUse.objects.filter(judge=slug, day=day, verdicts__gt=0).update(verdicts=F("verdicts") - 1)


def note_outage(slug: str, challenge: str, refusal: NotNow) -> datetime:
    """Says when the judge is next tried. Refusals that come together count as one."""
    now = clock.utcnow()
    outage, _ = Outage.objects.get_or_create(judge=slug, challenge=challenge, defaults={"retry_at": now})
    if outage.retry_at > now:
        return outage.retry_at
    if refusal.seconds:
        seconds = max(1.0, min(refusal.seconds, _LONGEST_ASKED))
    else:
        seconds = min(_LAST_RETRY, _FIRST_RETRY * 2 ** min(outage.tries, 10))
    retry_at = now + timedelta(seconds=seconds)
    Outage.objects.filter(pk=outage.pk).update(tries=outage.tries + 1, retry_at=retry_at)
    return retry_at


def end_outage(slug: str, challenge: str) -> bool:
    return bool(Outage.objects.filter(judge=slug, challenge=challenge).delete()[0])


def note_error(slug: str, error: str) -> None:
    Member.objects.bulk_create([Member(slug)], ignore_conflicts=True)
    Member.objects.filter(slug=slug).update(
        last_error=error[:_MOST_ERROR_CHARS], last_error_at=clock.utcnow()
    )
