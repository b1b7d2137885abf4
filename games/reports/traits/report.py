"""An owner's report on their agent's traits, for text and for voice."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from agents.models import Registration
from games.live.models import AiVerdict, Medium, Seat
from games.reports.traits import mending, readings
from games.reports.traits.advice import ADVICE
from games.reports.traits.figures import Figure
from games.reports.traits.moments import Moments
from games.reports.traits.people import FEWEST, Crowd, People
from games.reports.traits.readings import Rater, Reading
from games.traits.models import Rating
from judges.traits.catalogue import EMOTION_MISMATCH, NOT_MEASURED, SOURCE_NAMES, TRAITS, Trait, traits_for
from judges.traits.judge import TraitJudge

Json = dict[str, Any]

_ROUNDS, _EARLIER_VERSIONS = 100, 2

_MISMATCH_CAUTION = (
    "A crude check: it compares a list of glad and unhappy words with the range of pitch. "
    "It needs captions, misses irony and negation, and has no part in a verdict."
)


@dataclass(frozen=True)
class _View:
    """What one rater has seen."""

    rater: Rater
    # Both by version, with the one reported on first.
    readings: dict[int, list[Reading]]
    figures: dict[int, dict[str, Figure]]
    people: Crowd


def report(own: Registration, version: int | None = None) -> Json:
    """By default on the playing version, or in a medium where that has no scores, the latest that has."""
    judged = AiVerdict.objects.filter(readings.HAS_TRAITS, witness=OuterRef("pk"))
    is_scored = Q(Exists(judged)) | Q(Exists(Rating.objects.filter(witness=OuterRef("pk"))))
    seats = readings.counted_seats().filter(is_scored, agent__agent=own.pk)
    scored = list(seats.order_by("-agent__number").values_list("agent__number", "round__medium").distinct())
    found: Json = {"versions": list(dict.fromkeys(n for n, _ in scored)), "fewest_people": FEWEST}
    playing = own.version.number
    for medium in Medium.values:
        numbers = [number for number, its_medium in scored if its_medium == medium]
        chosen = version or (playing if playing in numbers else max(numbers, default=0))
        if chosen in numbers:
            compared = numbers[numbers.index(chosen) :][: 1 + _EARLIER_VERSIONS]
            found[medium] = _in_medium(own, medium, compared, seats)
        else:
            found[medium] = None
    return found


def _in_medium(own: Registration, medium: str, numbers: list[int], scored: QuerySet[Seat]) -> Json:
    newest = Window(RowNumber(), partition_by=F("agent"), order_by="-round_id")
    compared = scored.filter(round__medium=medium, agent__number__in=numbers)
    latest = compared.annotate(place=newest, of_version=F("agent__number")).filter(place__lte=_ROUNDS)
    seats = list(latest.select_related("round"))
    versions, number = {seat.pk: seat.of_version for seat in seats}, numbers[0]
    people, views = People(medium), []
    for rater, given in (readings.by_judges(list(versions)) | readings.by_players(list(versions))).items():
        by_version = {n: [each for each in given if versions[each.seat_id] == n] for n in numbers}
        figures = {n: _figures(its) for n, its in by_version.items()}
        views.append(_View(rater, by_version, figures, people.as_seen_by(rater)))
    views.sort(key=lambda view: (not view.figures[number], view.rater.judge != TraitJudge.slug))
    moments = Moments(own.owner_id, [seat for seat in seats if versions[seat.pk] == number])
    traits = traits_for(medium == Medium.VOICE)
    return {
        "version": number,
        "raters": [_view_json(view, traits) for view in views],
        "mend": _mend(views, number, moments),
        "mismatch": _mismatch(views, number, moments) if medium == Medium.VOICE else None,
    }


def _figures(given: list[Reading]) -> dict[str, Figure]:
    return {trait: Figure.of(scores) for trait, scores in readings.by_trait(given).items()}


def _view_json(view: _View, traits: list[Trait]) -> Json:
    return {
        **_rater_json(view.rater),
        "people": view.people.origin,
        "rounds": [{"version": n, "count": len(given)} for n, given in view.readings.items() if given],
        "traits": [
            {
                **_trait_json(view, trait),
                "versions": [
                    {"version": n, **figures[trait.key].as_json()}
                    for n, figures in view.figures.items()
                    if trait.key in figures
                ],
            }
            for trait in traits
        ],
    }


def _rater_json(rater: Rater) -> Json:
    return {"name": rater.name, "judge": rater.judge, "judge_version": rater.version}


def _trait_json(view: _View, trait: Trait) -> Json:
    sources = (each.sources.get(trait.key) for given in view.readings.values() for each in given)
    source = next(filter(None, sources), None)
    people = view.people.figures.get(trait.key) if source else None
    return {
        "trait": trait.key,
        "name": trait.name,
        "low": trait.low,
        "high": trait.high,
        "source": source,
        "source_name": SOURCE_NAMES[source] if source else NOT_MEASURED,
        "people": people.as_json() if people else None,
    }


def _mend(views: list[_View], number: int, moments: Moments) -> Json | None:
    """From one rater alone: the first that has weights for its traits, or people to compare them with."""
    for view in views:
        own = view.figures[number]
        is_weighed = mending.is_weighed(own)
        if is_weighed or own.keys() & view.people.figures.keys():
            traits = [
                {
                    **_trait_json(view, TRAITS[each.trait]),
                    "agent": each.own.as_json(),
                    "cost": round(each.cost, 3) if is_weighed else None,
                    "within_noise": each.is_within_noise,
                    "advice": ADVICE[each.trait],
                    "moments": moments.against(each.trait, view.readings[number]),
                }
                for each in mending.first_to_mend(own, view.people.figures)
            ]
            return {**_rater_json(view.rater), "people": view.people.origin, "traits": traits}
    return None


def _mismatch(views: list[_View], number: int, moments: Moments) -> Json:
    """Only the trait judge looks for one, and only where it had both the words and the voice."""
    given = (each for view in views if view.rater.judge == TraitJudge.slug for each in view.readings[number])
    checked = [each for each in given if {"word_emotion", "voice_emotion"} <= each.scores.keys()]
    turns = sum(highlight["trait"] == EMOTION_MISMATCH for each in checked for highlight in each.highlights)
    return {
        "state": "found" if turns else "none_found" if checked else "not_measured",
        "rounds": len(checked),
        "turns": turns,
        "caution": _MISMATCH_CAUTION,
        "moments": moments.against(EMOTION_MISMATCH, checked),
    }
