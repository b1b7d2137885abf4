"""A worker's claim on a verdict, which keeps any other from asking its judge meanwhile."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from games.bench import holds
from games.bench.docket import Docket
from games.bench.models import BenchVerdict, Member
from turinggame.core import clock
from turinggame.core.renewing import renewed
from turinggame.core.secrets import new_id

LEASE = timedelta(seconds=15)


class CapSpent(Exception):
    pass


@dataclass(frozen=True)
class Claim:
    # The verdict's row, for as long as the claim holds.
    row: QuerySet[Any]
    counted_on: date

    def kept(self) -> AbstractContextManager[None]:
        return renewed(lambda: self.row.update(queue_at=clock.utcnow() + LEASE), LEASE.total_seconds() / 4)


@transaction.atomic
def take(docket: Docket[Any], row: BenchVerdict, member: Member) -> Claim | None:
    """None where another has it. It counts against the judge's cap, and raises CapSpent."""
    token, day = new_id(), holds.today()
    lease = {"claim": token, "queue_at": clock.utcnow() + LEASE, "attempts": F("attempts") + 1}
    if not docket.waiting(pk=row.pk, claim="").update(counted_on=day, **lease):
        return None
    if not holds.spend(member, day, row.urgency):
        raise CapSpent
    return Claim(docket.waiting(pk=row.pk, claim=token), day)
