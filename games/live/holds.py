"""Takes and frees the places of owners' agents, and counts their rounds."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count

from agents.owned import budget
from games.live.models import Hold, Match


@dataclass(frozen=True, slots=True)
class Claim:
    agent_id: int
    for_others: bool


def held() -> Counter[Claim]:
    rows = Hold.objects.values_list("agent", "for_others").annotate(Count("pk"))
    return Counter({Claim(agent_id, for_others): count for agent_id, for_others, count in rows})


def take(match: Match, claims: Iterable[Claim], are_used: bool) -> None:
    day = budget.today()
    # In one order everywhere, since each locks its agent's row for the day.
    for claim in sorted(claims, key=lambda claim: claim.agent_id):
        budget.count_round(claim.agent_id, day, claim.for_others)
        match.holds.create(agent_id=claim.agent_id, day=day, for_others=claim.for_others, is_used=are_used)


def free_if_over(match_id: int) -> None:
    for hold in Hold.objects.filter(match=match_id, match__rounds_open=0).order_by("agent_id"):
        if not hold.is_used:
            budget.count_round(hold.agent_id, hold.day, hold.for_others, -1)
        hold.delete()
