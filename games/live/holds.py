"""Takes and frees the places of owners' agents, and counts their rounds.

Write under the matchmaking lock alone. Each count locks an agent's row, so two writers could deadlock.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from agents.owned import budget
from games.live.models import Hold, Match


@dataclass(frozen=True, slots=True)
class Claim:
    agent_id: int
    for_others: bool


def held() -> Counter[Claim]:
    rows = (
        Hold.objects.filter(match__rounds_open__gt=0).values_list("agent", "for_others").annotate(Count("pk"))
    )
    return Counter({Claim(agent_id, for_others): count for agent_id, for_others, count in rows})


def take(match: Match, claims: Iterable[Claim], are_used: bool) -> None:
    day = budget.today()
    for claim in claims:
        budget.count_round(claim.agent_id, day, claim.for_others)
        match.holds.create(agent_id=claim.agent_id, day=day, for_others=claim.for_others, is_used=are_used)


def over() -> QuerySet[Hold]:
    return Hold.objects.filter(match__rounds_open=0)


def give_back() -> None:
    """Uncounts the rounds that a toss did not use."""
    ended = list(over())
    for hold in ended:
        if not hold.is_used:
            budget.count_round(hold.agent_id, hold.day, hold.for_others, -1)
    Hold.objects.filter(pk__in=[hold.pk for hold in ended]).delete()
