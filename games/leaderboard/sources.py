"""The verdicts that count, read from finished rounds and from sets.

A person goes by their user's id, or by their seat's once they are forgotten, and an agent by its version's.
In a set, a witness goes by its source's id. An AI judge goes by its slug.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django.db.models import Avg, BooleanField, Count, ExpressionWrapper, Q, QuerySet

from games.bench import roster
from games.bench.models import Member
from games.duels import selectors as duels
from games.judging.models import ItemVerdict
from games.leaderboard.ratings import Kind, Verdict
from games.live import models as live
from games.recorded import models as recorded
from games.recorded.decks import POINTER
from games.rules.formats import Format

_CHUNK = 2000
_BENCH = "the AI judges"


def verdicts_in(format: Format, medium: str = live.Medium.TEXT) -> Iterator[Verdict]:
    counted = live.Verdict.objects.filter(
        rated=True,
        judge__round__format=format.name,
        judge__round__medium=medium,
        judge__round__is_void=False,
        judge__round__match__rounds_open=0,
    )
    return _picks(counted) if any(place.picks for place in format.places) else _calls(counted)


def verdicts_in_duels() -> Iterator[Verdict]:
    """One for each side, by the mean of the judges' chances: they all read the same chat.

    An agent that drops out has lost, whatever it had said. Otherwise it could drop its bad duels.
    Its opponent is not scored, or a friend's agent could end a duel while it was going well.
    """
    dropped = duels.drop_outs()
    judged = _of_sitting(live.AiVerdict.objects.all()).filter(
        duels.COUNTED_IN_A_DUEL, witness__round__is_void=False, witness__round__medium=live.Medium.TEXT
    )
    sides = judged.values_list("witness__agent", "witness__round", "witness__number").annotate(Avg("p_human"))
    for agent, round_id, seat, p_human in sides.iterator(_CHUNK):
        if (round_id, seat) in dropped:
            yield Verdict(_BENCH, str(agent), "machine", False, "machine")
        elif p_human is not None and (round_id, 1 - seat) not in dropped:
            yield Verdict(_BENCH, str(agent), "machine", p_human >= 0.5, "machine")


def verdicts_on_items(deck: str) -> Iterator[Verdict]:
    """A failed attention check spares the witnesses and not the judge, who could else drop a bad set."""
    counted = recorded.Verdict.objects.filter(trial__set__deck=deck, trial__unrated_because="")
    counted = counted.filter(Q(side__item__round=None) | Q(side__item__round__is_void=False))
    columns = ("trial__judge", "trial__set", "trial__set__failed_check", "side__source", "side__source__kind")
    for user, set_id, failed, source, kind, human in counted.values_list(*columns, "human").iterator(_CHUNK):
        witness_kind: Kind = "human" if kind == recorded.Kind.HUMAN else "machine"
        yield Verdict(_person(user, set_id), str(source), witness_kind, human, rates_witness=not failed)
    # A pointer set may hold a machine's item from the gaze deck, but never a person's.
    if deck != POINTER:
        given = ItemVerdict.objects.filter(side__in=counted.values("side"))
        yield from _ai_calls(given, "side__source", Q(side__source__kind=recorded.Kind.HUMAN))


def ai_judges_name(slug: str) -> str:
    """One that is no longer installed keeps the name on its verdicts."""
    if seated := roster.find(slug):
        return seated.listed.name
    return live.AiVerdict.objects.filter(judge=slug).values_list("judge_name", flat=True).last() or slug


def user_id_of(name: str) -> int | None:
    kind, _, id = name.partition(" ")
    return int(id) if kind == "user" else None


def _person(user_id: int | None, seat_id: str) -> str:
    return f"seat {seat_id}" if user_id is None else f"user {user_id}"


def _calls(counted: QuerySet[live.Verdict]) -> Iterator[Verdict]:
    witness = ("witness", "witness__user", "witness__agent")
    for judge_user, judge_seat, human, *who in counted.values_list(
        "judge__user", "judge", "human", *witness
    ).iterator(_CHUNK):
        yield _call(_person(judge_user, judge_seat), human, *who)
    given = live.AiVerdict.objects.filter(witness__in=counted.values("witness"))
    yield from _ai_calls(given, "witness", Q(witness__agent=None))


def _call(judge: str, human: bool, seat: str, user: int | None, agent: int | None) -> Verdict:
    witness = _person(user, seat) if agent is None else str(agent)
    return Verdict(judge, witness, "human" if agent is None else "machine", human)


def _ai_calls(verdicts: QuerySet[Any], witness: str, is_person: Q) -> Iterator[Verdict]:
    """AI judges are scored on the witnesses that people were, less those that they trained on."""
    given = _of_sitting(verdicts).filter(p_human__isnull=False)
    given = given.annotate(is_person=ExpressionWrapper(is_person, BooleanField()))
    room = _room_by_kind(given)
    rows = (
        given.filter(is_trained_on=False)
        .order_by("-pk")
        .values_list("judge", "is_person", witness, "p_human")
    )
    for judge, human, name, p_human in rows.iterator(_CHUNK):
        if room[judge, human] > 0:
            room[judge, human] -= 1
            yield Verdict(judge, str(name), "human" if human else "machine", p_human >= 0.5, "machine")


def _room_by_kind(given: QuerySet[Any]) -> dict[tuple[str, bool], int]:
    """How many of each judge's verdicts count, on people and on machines.

    Both kinds lose the same share. A judge that had trained on all of the site's agents would otherwise be
    scored on people alone, and could top the board by always saying "person".
    """
    counts = list(
        given.values_list("judge", "is_person").annotate(
            Count("pk"), unseen=Count("pk", filter=Q(is_trained_on=False))
        )
    )
    shares: dict[str, float] = {}
    for judge, _, total, unseen in counts:
        shares[judge] = min(shares.get(judge, 1), unseen / total)
    # A verdict of a kind that lands between the two queries has no room.
    return defaultdict(
        int, {(judge, human): round(shares[judge] * total) for judge, human, total, _ in counts}
    )


def _of_sitting(verdicts: QuerySet[Any]) -> QuerySet[Any]:
    return verdicts.exclude(judge__in=_removed_judges())


def _removed_judges() -> list[str]:
    return list(Member.objects.filter(is_removed=True).values_list("slug", flat=True))


def _picks(counted: QuerySet[live.Verdict]) -> Iterator[Verdict]:
    seats = live.Seat.objects.filter(round__in=counted.values("judge__round")).order_by("round_id")
    columns = (
        "round",
        "pk",
        "user",
        "agent",
        "verdict__correct",
        "ai_verdicts__judge",
        "ai_verdicts__p_human",
        "ai_verdicts__is_trained_on",
    )
    removed = _removed_judges()
    for _, rows in groupby(seats.values_list(*columns).iterator(_CHUNK), key=lambda row: row[0]):
        judge = witness = rival = ""
        fooled = False
        on_agent, on_rival = {}, {}
        for _, seat, user, agent, correct, ai_judge, p_human, is_trained_on in rows:
            if is_trained_on or ai_judge in removed:
                p_human = None
            if correct is not None:
                judge, fooled = _person(user, seat), not correct
            elif agent is None:
                rival, on_rival[ai_judge] = _person(user, seat), p_human
            else:
                witness, on_agent[ai_judge] = str(agent), p_human
        yield Verdict(judge, witness, "machine", fooled, "human", rival)
        # An AI judge picks the witness that it finds more human.
        for ai_judge, p_agent in on_agent.items():
            p_rival = on_rival.get(ai_judge)
            if p_agent is not None and p_rival is not None and p_agent != p_rival:
                yield Verdict(ai_judge, witness, "machine", p_agent > p_rival, "machine", rival)
