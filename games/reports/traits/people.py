"""People's traits, as means over enough of them to identify no one."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from typing import Literal

from games.live.records import challenge_in
from games.reports.traits import readings
from games.reports.traits.figures import Figure, Score, averaged
from games.reports.traits.readings import Rater, Reading
from judges.traits.judge import TraitJudge

FEWEST = 5

_SEATS, _MOST_PEOPLE, _VERDICTS_EACH = 2000, 200, 3


@dataclass(frozen=True, slots=True)
class Crowd:
    origin: Literal["site", "training", "too_few"]
    figures: dict[str, Figure]


class People:
    """Those who played lately in one medium. Someone who has been forgotten is not among them."""

    def __init__(self, medium: str) -> None:
        self._medium = medium
        seats = readings.counted_seats().filter(user__isnull=False, round__medium=medium)
        self._users = dict(seats.values_list("pk", "user")[:_SEATS])
        by_user = defaultdict(list)
        for seat_id, user in self._users.items():
            by_user[user].append(seat_id)
        latest = (own[:_VERDICTS_EACH] for own in islice(by_user.values(), _MOST_PEOPLE))
        self._readings = readings.by_judges([*chain(*latest)]) | readings.by_players(list(self._users))

    def as_seen_by(self, rater: Rater) -> Crowd:
        if figures := self._on_site(self._readings.get(rater, [])):
            return Crowd("site", figures)
        judge = _shipped()
        if (rater.judge, rater.version) == (judge.slug, judge.version):
            trained_on = judge.card.get("people", {}).get(challenge_in(self._medium), {})
            if figures := {trait: Figure(**figure) for trait, figure in trained_on.items()}:
                return Crowd("training", figures)
        return Crowd("too_few", {})

    def _on_site(self, given: list[Reading]) -> dict[str, Figure]:
        """Each person counts once, however much they play."""
        by_user = defaultdict(list)
        for reading in given:
            by_user[self._users[reading.seat_id]].append(reading)
        means: dict[str, list[Score]] = defaultdict(list)
        for own in by_user.values():
            for trait, scores in readings.by_trait(own).items():
                means[trait].append(averaged(scores))
        return {trait: Figure.of(scores) for trait, scores in means.items() if len(scores) >= FEWEST}


@cache
def _shipped() -> TraitJudge:
    return TraitJudge()
