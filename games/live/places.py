"""How many more rounds each agent can take.

Public rounds, invites and practice each have places of their own. Otherwise a judge could ask for an agent in
one of the others, and learn from its being busy how their own toss fell.
"""

from collections import Counter
from random import Random

from django.db.models import Count, QuerySet

from agents import roster
from agents.roster import Standing
from games.live.models import Kind, Seat
from turinggame.core.errors import Conflict, NotFound


class Places:
    """The free places for one kind of round. Read and use it under the matchmaking lock."""

    def __init__(self, kind: str) -> None:
        self._ready = [standing for standing in roster.lineup() if standing.state == "ready"]
        self._taken = _count(_taken(kind))

    def reserve(self, count: int, slug: str, random: Random) -> list[int] | None:
        """Draws agents' versions by weight, and takes no place until `take`. None where too few are free."""
        taken, drawn = self._taken.copy(), []
        for _ in range(count):
            free = [s for s in self._ready if slug in ("", s.slug) and taken[s.version_id] < s.places]
            if not free:
                return None
            drawn.append(random.choices(free, [max(s.weight, 1e-9) for s in free])[0].version_id)
            taken[drawn[-1]] += 1
        return drawn

    def take(self, version_ids: list[int]) -> None:
        self._taken.update(version_ids)


def ready_agent(slug: str) -> Standing:
    standing = next((standing for standing in roster.lineup() if standing.slug == slug), None)
    if standing is None:
        raise NotFound(f"There is no agent {slug!r} here. GET practice lists them.", "unknown_agent")
    if standing.state != "ready":
        raise Conflict(standing.detail or f"{standing.name} cannot play now.", f"agent_{standing.state}")
    return standing


def for_practice(slug: str, user_id: int | None) -> Standing:
    """The named agent, or the best that is free."""
    wanted = [ready_agent(slug)] if slug else [s for s in roster.lineup() if s.state == "ready"]
    seats = _taken(Kind.PRACTICE)
    taken = _count(seats)
    own = _count(seats.filter(round__seats__user=user_id)) if user_id else Counter()
    for standing in wanted:
        # A player who walked away from one round may start another in its place.
        if taken[standing.version_id] - min(1, own[standing.version_id]) < standing.places:
            return standing
    who = wanted[0].name if slug else "Every agent"
    raise Conflict(f"{who} is busy with other rounds. Try again in a minute.", "agent_busy")


def _taken(kind: str) -> QuerySet[Seat]:
    return Seat.objects.filter(closed_at=None, user=None, agent__isnull=False, round__kind=kind)


def _count(seats: QuerySet[Seat]) -> Counter[int]:
    return Counter(dict(seats.values_list("agent").annotate(Count("pk"))))
