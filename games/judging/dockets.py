"""Both tables of AI verdicts, for what is done to each alike."""

from typing import Any

from games.bench.docket import Docket
from games.bench.models import Member
from games.judging.tasks import ITEMS
from games.live.records import results_changed
from games.live.tasks import ROUNDS
from turinggame.core import clock

DOCKETS: tuple[Docket[Any], ...] = (ROUNDS, ITEMS)


def wake_all() -> None:
    for docket in DOCKETS:
        docket.wake()


def rerank(slug: str) -> None:
    """Has every board fitted again, for a change to this judge's past verdicts."""
    Member.objects.update_or_create(slug=slug, defaults={"reranked_at": clock.utcnow()})
    results_changed()
