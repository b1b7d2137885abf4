"""AI verdicts on recorded items, in Celery."""

from celery import shared_task
from django.db.models import Q, QuerySet

from games.bench import corpora, lanes, queueing
from games.bench.docket import Docket
from games.bench.teaching import Origin
from games.judging import exhibits
from games.judging.models import ItemVerdict
from games.live.models import Kind as RoundKind
from games.recorded import drawing
from games.recorded.models import Item, Side
from games.recorded.packs.staging import source_id
from judges.exhibits import Exhibit
from turinggame.core.answers import SPOKEN

CHECK_SECONDS = 5

_HAS_PLAYERS_VOICE = Q(deck__in=list(SPOKEN), round__isnull=False) & ~Q(round__kind=RoundKind.DUEL)


def items_for(is_outside: bool) -> QuerySet[Item]:
    """Those that a judge may be shown."""
    return drawing.in_play().exclude(_HAS_PLAYERS_VOICE) if is_outside else drawing.in_play()


class ItemDocket(Docket[ItemVerdict]):
    topic, lock = "item verdicts", "items"

    def rows(self) -> QuerySet[ItemVerdict]:
        return ItemVerdict.objects.all()

    def queue(self, pk: int) -> None:
        give_item_verdict.delay(pk)

    def exhibit(self, row: ItemVerdict) -> Exhibit | None:
        return exhibits.of_side(row.side)

    def origin(self, row: ItemVerdict) -> Origin:
        return origin_of_side(row.side)

    def is_erased(self, row: ItemVerdict) -> bool:
        return Item.objects.filter(sides=row.side_id, answer__isnull=True).exists()

    def may_leave_the_site(self, row: ItemVerdict) -> bool:
        return items_for(is_outside=True).filter(pk=row.side.item_id).exists()


ITEMS = ItemDocket()


def origin_of_side(side: Side) -> Origin:
    source, pack = side.source, side.item.pack
    names = corpora.of_pack(pack.slug, source_id(source.key)) if pack and source.pack_id else ()
    if source.agent:
        names += corpora.of_agent(source.agent, is_spoken=side.item.deck in SPOKEN)
    if source.key.startswith("builtin/"):
        names += (source.key.split("/")[1],)
    agent = source.agent.agent_id if source.agent else None
    # An agent's side names its owner, who wrote none of it.
    user = None if agent else side.author_id
    return Origin(user, agent, source.pk, names)


def queue_due() -> None:
    queueing.queue_due(ITEMS)


def forget_queue() -> None:
    """For a start with an empty broker."""
    queueing.forget_queue(ITEMS)


@shared_task(name="judging.give_item_verdict")
def give_item_verdict(verdict_id: int) -> None:
    lanes.take(ITEMS, verdict_id)
