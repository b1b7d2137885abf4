"""Counts each judge's verdicts. Nothing here moves with a round or an item that someone is still guessing."""

import threading
import time
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from games.bench import holds, standing
from games.bench.models import BenchVerdict, DailyUse, Urgency
from games.bench.standing import Tally
from games.duels.selectors import COUNTED_IN_A_DUEL
from games.judging.models import ItemVerdict
from games.live.models import AiVerdict
from games.recorded.models import Kind, Verdict

CHECK_SECONDS = 30

# However many verdicts there are, counting takes a fiftieth of the time at most.
_REST_FACTOR = 50

_counting = threading.Lock()
_not_before = 0.0


def refresh_if_rested() -> None:
    global _not_before
    if time.monotonic() >= _not_before and _counting.acquire(blocking=False):
        began = time.monotonic()
        try:
            refresh()
        finally:
            _not_before = time.monotonic() + _REST_FACTOR * (time.monotonic() - began)
            _counting.release()


def refresh() -> None:
    tallies: dict[tuple[str, str], Tally] = {}
    for counts in (*_of_rounds(), *_of_items()):
        key = counts.pop("judge"), counts.pop("challenge")
        tally = tallies.setdefault(key, Tally(*key))
        for name, count in counts.items():
            setattr(tally, name, getattr(tally, name) + count)
    standing.remember(tallies.values())


def used_today() -> dict[str, int]:
    """Less the verdicts on open matches: a tossed pair's first round would show by them that it had ended."""
    today = holds.today()
    used = dict(DailyUse.objects.filter(day=today).values_list("judge", "verdicts"))
    secret = AiVerdict.objects.filter(witness__round__match__rounds_open__gt=0, counted_on=today)
    for slug, count in secret.values_list("judge").annotate(Count("pk")):
        used[slug] = max(0, used.get(slug, 0) - count)
    return used


def _of_rounds() -> Iterator[dict[str, Any]]:
    """Accuracy is over the rounds that boards count, as anyone may act the bot in practice."""
    is_rated = (Q(witness__round__unrated_because="") | COUNTED_IN_A_DUEL) & Q(witness__round__is_void=False)
    published = AiVerdict.objects.filter(witness__round__match__rounds_open=0)
    return _counted(published, is_rated, Q(witness__agent=None))


def _of_items() -> Iterator[dict[str, Any]]:
    """An item that was made from a round has been counted with it."""
    # Or the count that moved when an item was dealt would give its kind away.
    since = Verdict.objects.filter(side=OuterRef("side"), trial__answered_at__gte=OuterRef("asked_at"))
    is_known = Q(urgency=Urgency.BACKLOG) | Q(Exists(since))
    is_rated = Q(side__item__round=None, side__item__held_because="")
    rows = ItemVerdict.objects.filter(is_known | ~Q(state=BenchVerdict.State.GIVEN))
    return _counted(rows, is_rated, Q(side__source__kind=Kind.HUMAN))


def _counted(rows: QuerySet[Any], is_rated: Q, is_person: Q) -> Iterator[dict[str, Any]]:
    states = BenchVerdict.State
    given = Q(state=states.GIVEN)
    scored, says_machine = given & is_rated & Q(is_trained_on=False), Q(p_human__lt=0.5)
    conditions = {
        "given": given,
        "people": scored & is_person,
        "accused": scored & is_person & says_machine,
        "machines": scored & ~is_person,
        "caught": scored & ~is_person & says_machine,
        "trained_on": given & Q(is_trained_on=True),
        "abstained": Q(state=states.ABSTAINED),
        "failed": Q(state=states.FAILED),
        "waiting": Q(state=states.WAITING),
    }
    counts = {name: Count("pk", filter=condition) for name, condition in conditions.items()}
    return iter(rows.values("judge", "challenge").annotate(**counts))
