"""A player's rating sheet: what they are asked, what they gave, and after the reveal what others gave."""

from statistics import fmean
from typing import Any

from django.db.models import QuerySet

from games.live import results
from games.live.models import Seat
from games.recorded import showing
from games.recorded.models import Trial
from games.traits import asking, selectors
from games.traits.models import Rating
from judges.traits.catalogue import TRAITS, Trait

Json = dict[str, Any]


def sheet_of_seat(seat: Seat) -> Json:
    about = list(asking.witnesses_of_seat(seat))
    sheet = _sheet(asking.traits_of_seat(seat), about, Rating.objects.filter(seat=seat))
    others = []
    # Whether anyone has rated you would tell what your partner is.
    if results.is_revealed_to(seat):
        others = _means("you", selectors.ratings_of_seats([seat.pk]).get(seat.pk, {}))
    return sheet | {"open": seat.closed_at is None, "others": others}


def sheet_of_trial(trial: Trial) -> Json:
    about = asking.speakers_of_trial(trial)
    sheet = _sheet(asking.traits_of_trial(trial), about, Rating.objects.filter(trial=trial))
    sides = {verdict.side_id: verdict.side.speaker for verdict in trial.verdicts.select_related("side")}
    others = [
        mean
        for side, ratings in selectors.ratings_of_sides(sides, but_for=trial).items()
        for mean in _means(showing.letter(trial, sides[side]), ratings)
    ]
    return sheet | {"open": trial.answered_at is None, "others": others}


def _sheet(traits: list[Trait], about: list[str], own: QuerySet[Rating]) -> Json:
    return {
        "traits": [_trait_json(trait) for trait in traits],
        "about": about,
        "given": list(own.order_by("about", "trait").values("about", "trait", "value")),
    }


def _means(about: str, ratings: selectors.Ratings) -> list[Json]:
    return [
        {"about": about, **_trait_json(TRAITS[key]), "mean": round(fmean(values), 2), "count": len(values)}
        for key, values in ratings.items()
        if key in TRAITS
    ]


def _trait_json(trait: Trait) -> Json:
    return {"trait": trait.key, "name": trait.name, "low": trait.low, "high": trait.high}
