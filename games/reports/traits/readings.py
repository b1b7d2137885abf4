"""What each rater made of the traits of some witnesses."""

import statistics
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Q, QuerySet

from games.live.models import AiVerdict, Kind, Seat
from games.reports.traits.figures import Score
from games.traits.selectors import ratings_of_seats
from judges.protocol import RatingSource
from judges.traits.catalogue import SOURCE_NAMES, TRAITS


@dataclass(frozen=True, slots=True)
class Rater:
    """Players, or one version of one AI judge. Each has a scale of its own, so no two are ever pooled."""

    judge: str | None
    version: str | None
    name: str = field(compare=False)


PLAYERS = Rater(None, None, "Players")


@dataclass(frozen=True, slots=True)
class Reading:
    seat_id: str
    scores: dict[str, Score]
    sources: dict[str, RatingSource]
    highlights: list[dict[str, Any]]


# Of an `AiVerdict`.
HAS_TRAITS = Q(state=AiVerdict.State.GIVEN, explanation__traits__0__isnull=False)


def counted_seats() -> QuerySet[Seat]:
    """Latest first. A figure that moved while a match was open would show who is in it."""
    over = Seat.objects.filter(round__match__rounds_open=0, round__is_void=False)
    return over.exclude(round__kind=Kind.PROVE).order_by("-round_id", "number")


def by_judges(seat_ids: Collection[str]) -> dict[Rater, list[Reading]]:
    """The rater of the latest verdict comes first."""
    verdicts = AiVerdict.objects.filter(HAS_TRAITS, witness__in=seat_ids).order_by("-pk")
    rows = verdicts.values_list("judge", "judge_version", "judge_name", "witness", "explanation")
    found = defaultdict(list)
    for judge, version, name, seat_id, explanation in rows:
        if explanation and (measured := list(_measured(explanation["traits"]))):
            scores = {each["trait"]: Score(each["score"], each["contribution"]) for each in measured}
            sources = {each["trait"]: each["source"] for each in measured}
            reading = Reading(seat_id, scores, sources, explanation["highlights"])
            found[Rater(judge, version, name)].append(reading)
    return dict(found)


def by_players(seat_ids: Collection[str]) -> dict[Rater, list[Reading]]:
    readings = []
    for seat_id, ratings in ratings_of_seats(seat_ids).items():
        scores = {trait: Score(statistics.fmean(values)) for trait, values in ratings.items()}
        readings.append(Reading(seat_id, scores, dict.fromkeys(scores, "players"), []))
    return {PLAYERS: readings} if readings else {}


def by_trait(readings: Iterable[Reading]) -> dict[str, list[Score]]:
    found = defaultdict(list)
    for reading in readings:
        for trait, score in reading.scores.items():
            found[trait].append(score)
    return dict(found)


def _measured(scores: list[dict[str, Any]]) -> Iterable[dict[str, Any]]:
    return (
        s for s in scores if s["trait"] in TRAITS and s["score"] is not None and s["source"] in SOURCE_NAMES
    )
