"""Finds the witnesses that a judge has not judged, and makes the rows that ask it to."""

import random
import time
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from games.bench import roster
from games.bench.models import Urgency
from games.bench.roster import Seated
from games.judging.exhibits import challenge_of_deck
from games.judging.models import Backfill, ItemVerdict
from games.judging.tasks import ITEMS, items_for
from games.live import records
from games.live.models import AiVerdict, Clip, Kind, Medium, Seat
from games.recorded.decks import DECKS
from games.recorded.models import Item, Side
from games.rules.formats import ALL_FORMATS
from turinggame.core import clock
from turinggame.core.answers import SPEECH

TRICKLE_SECONDS = 120

_SIDES_A_TRICKLE = 40
# A server that has just started has better things to do.
_trickle_from = time.monotonic() + 300

# In some spoken dialogues, A is only there to ask.
_IS_JUDGED = ~Q(speaker="A", item__deck=SPEECH.name, item__answer__has_key="b_only")


def for_dealt(item: Item, deck: str) -> None:
    """So that its verdicts are ready by its reveal. `deck` is the set's."""
    challenge = challenge_of_deck(deck)
    sitting = [seated for seated in roster.everyone() if seated.sits_for(challenge)]
    if any(seated.is_outside for seated in sitting) and not items_for(True).filter(pk=item.pk).exists():
        sitting = [seated for seated in sitting if not seated.is_outside]
    if not sitting:
        return
    sides = [(pk, deck) for pk in item.sides.filter(_IS_JUDGED).values_list("pk", flat=True)]
    for_sides(sitting, sides, Urgency.SOON)
    behind = ITEMS.waiting(side__in=[pk for pk, _ in sides], urgency=Urgency.BACKLOG, claim="")
    behind.update(urgency=Urgency.SOON, times_queued=0, queue_at=clock.utcnow(), asked_at=clock.utcnow())
    transaction.on_commit(ITEMS.wake)


def trickle() -> None:
    """Some of the items that nobody has been dealt, for one built-in judge. An outside one costs money."""
    if time.monotonic() >= _trickle_from:
        trickle_now()


def trickle_now() -> None:
    if ITEMS.waiting(urgency=Urgency.BACKLOG, waits_for="").exists():
        return
    running = set(Backfill.objects.filter(state=Backfill.State.RUNNING).values_list("judge", flat=True))
    held = set(ITEMS.waiting(urgency=Urgency.BACKLOG).values_list("judge", "challenge").distinct())
    free = [
        seated
        for seated in roster.everyone()
        if not (seated.is_outside or seated.member.is_paused or seated.member.slug in running)
    ]
    for seated in random.sample(free, len(free)):
        decks = [deck for deck in DECKS if (seated.member.slug, challenge_of_deck(deck)) not in held]
        latest = unjudged_sides(seated).filter(item__deck__in=decks).order_by("-pk")
        if sides := list(latest.values_list("pk", "item__deck")[:_SIDES_A_TRICKLE]):
            for_sides([seated], sides, Urgency.BACKLOG)
            ITEMS.wake()
            return


def unjudged_sides(seated: Seated) -> QuerySet[Side]:
    decks = [deck for deck in DECKS if seated.can_judge(challenge_of_deck(deck))]
    return Side.objects.filter(
        _IS_JUDGED,
        Exists(items_for(seated.is_outside).filter(pk=OuterRef("item"), deck__in=decks)),
        ~Exists(ItemVerdict.objects.filter(side=OuterRef("pk"), judge=seated.member.slug)),
    )


def is_witness() -> Q:
    """Of a seat."""
    found = Q(pk__in=[])
    for format in ALL_FORMATS.values():
        found |= Q(round__format=format.name, number__in=format.witnesses)
    return found


def unjudged_seats(seated: Seated) -> QuerySet[Seat]:
    """A voice that was not kept is passed over, as it could only get an abstention."""
    is_taken = Q(pk__in=[])
    for medium in Medium.values:
        if seated.can_judge(records.challenge_in(medium)):
            kinds = [
                k for k in Kind.values if not (seated.is_outside and records.has_players_voice(medium, k))
            ]
            is_taken |= Q(round__medium=medium, round__kind__in=kinds)
    return Seat.objects.filter(
        is_witness(),
        is_taken,
        Q(round__medium=Medium.TEXT) | Exists(Clip.objects.filter(seat=OuterRef("pk"))),
        ~Exists(AiVerdict.objects.filter(witness=OuterRef("pk"), judge=seated.member.slug)),
        round__match__rounds_open=0,
        round__is_void=False,
    )


def for_sides(sitting: Iterable[Seated], sides: list[tuple[int, str]], urgency: Urgency) -> None:
    """Each side is its id and its deck."""
    rows = (
        ItemVerdict(side_id=pk, challenge=challenge_of_deck(deck), **_asked_of(seated, urgency))
        for seated in sitting
        for pk, deck in sides
    )
    ItemVerdict.objects.bulk_create(rows, ignore_conflicts=True)


def for_seats(seated: Seated, seats: list[tuple[str, str]]) -> None:
    """Each seat is its id and its round's medium."""
    rows = (
        AiVerdict(witness_id=pk, challenge=records.challenge_in(medium), **_asked_of(seated, Urgency.BACKLOG))
        for pk, medium in seats
    )
    AiVerdict.objects.bulk_create(rows, ignore_conflicts=True)


def _asked_of(seated: Seated, urgency: Urgency) -> dict[str, object]:
    judge = seated.listed
    return {"judge": judge.slug, "judge_name": judge.name, "urgency": urgency, "queue_at": clock.utcnow()}
