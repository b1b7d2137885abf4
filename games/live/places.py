"""How many more rounds each agent can take."""

from collections import Counter
from random import Random

from django.db.models import Count

from agents import roster
from agents.roster import Standing
from games.live.models import Kind, Seat
from turinggame.core.errors import Conflict, NotFound


class Places:
    """The free places for blind rounds. Read and use it under the matchmaking lock."""

    def __init__(self) -> None:
        self._ready = [standing for standing in roster.lineup() if standing.state == "ready"]
        self._taken = _taken(practice=False)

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
    """The named agent, or the best that is free.

    Practice has places of its own: a judge who found them taken would learn how their toss fell.
    """
    wanted = [ready_agent(slug)] if slug else [s for s in roster.lineup() if s.state == "ready"]
    taken = _taken(practice=True, apart_from=user_id)
    for standing in wanted:
        if taken[standing.version_id] < standing.places:
            return standing
    who = wanted[0].name if slug else "Every agent"
    raise Conflict(f"{who} is busy with other players. Try again in a minute.", "agent_busy")


def _taken(*, practice: bool, apart_from: int | None = None) -> Counter[int]:
    seats = Seat.objects.filter(closed_at=None, user=None, agent__isnull=False)
    seats = seats.filter(round__kind=Kind.PRACTICE) if practice else seats.exclude(round__kind=Kind.PRACTICE)
    if apart_from is not None:
        # A player talks in one round at a time, so those that they walked away from cost nothing.
        seats = seats.exclude(round__in=Seat.objects.filter(closed_at=None, user=apart_from).values("round"))
    return Counter(dict(seats.values_list("agent").annotate(Count("pk"))))
