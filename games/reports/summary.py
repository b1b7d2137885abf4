"""An owner's report: how each version has done, and what it has cost."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Count, F, Q, Sum, Window
from django.db.models.functions import RowNumber

from agents.models import Call, Registration
from agents.owned.selectors import config_json
from games.reports.profiles import Records
from games.reports.rounds import finished_seats
from turinggame.core import clock

_FAILURES = 20
_CALLS_TIMED = 500


def report(own: Registration) -> dict[str, Any]:
    calls, record = Call.objects.filter(version__agent=own.pk), Records(own.owner)
    counted = calls.values("version").annotate(
        calls=Count("pk"), failed_calls=Count("pk", filter=~Q(failure="")), used=Sum("tokens")
    )
    totals: dict[int, Any] = {row["version"]: row for row in counted}
    rounds = dict(finished_seats(own).order_by().values_list("agent").annotate(Count("pk")))
    newest = Window(RowNumber(), partition_by=F("version"), order_by="-pk")
    timed = (
        calls.filter(failure="", seconds__isnull=False).annotate(place=newest).filter(place__lte=_CALLS_TIMED)
    )
    seconds: dict[int, list[Any]] = defaultdict(list)
    for version_id, taken in timed.values_list("version", "seconds"):
        seconds[version_id].append(taken)
    failures = calls.exclude(failure="").order_by("-pk").values_list("at", "version__number", "failure")
    return {
        "versions": [
            {
                "number": version.number,
                "created_at": clock.iso(version.created_at.timestamp()),
                "stage": version.stage,
                "playing": version.pk == own.version_id and not own.retired_at,
                **config_json(version),
                "record": record.of(version),
                "rounds": rounds.get(version.pk, 0),
                "calls": totals.get(version.pk, {}).get("calls", 0),
                "failed_calls": totals.get(version.pk, {}).get("failed_calls", 0),
                "tokens": totals.get(version.pk, {}).get("used", 0),
                "median_seconds": _percentile(seconds[version.pk], 0.5),
                "p95_seconds": _percentile(seconds[version.pk], 0.95),
            }
            for version in own.agent.versions.order_by("-number")
        ],
        "failures": [
            {"at": clock.iso(at.timestamp()), "version": number, "error": failure}
            for at, number, failure in failures[:_FAILURES]
        ],
    }


def _percentile(values: Sequence[float], share: float) -> float | None:
    return round(sorted(values)[math.ceil(share * len(values)) - 1], 3) if values else None
