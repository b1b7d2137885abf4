"""What a judge may learn from: rounds whose people all agreed, and installed packs."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.bench.models import Member
from games.bench.teaching import Origin
from games.judging import exhibits
from games.judging.asking import is_witness
from games.judging.models import ItemVerdict
from games.judging.tasks import origin_of_side
from games.live import models as live
from games.live.tasks import origin_of_seat
from games.recorded import drawing
from games.recorded import models as recorded
from games.recorded.packs.shipped import shipped
from games.recorded.packs.staging import item_id
from games.traits import selectors as players
from judges.exhibits import Exhibit
from judges.learning import Example
from judges.protocol import RatingSource
from turinggame.accounts.models import Consent, Purpose
from turinggame.core.answers import CONVERSATION, SPEECH, SPOKEN

Ratings = Mapping[RatingSource, Mapping[str, Sequence[int]]]

# Of each kind, from rounds and again from packs. Sound is held in memory.
MOST_TEXTS, MOST_SPOKEN = 4000, 200
# So that no one player, agent or source decides what the judge learns.
_MOST_SHARE_OF_A_PLAYER, _MOST_SHARE_OF_ANOTHER = 0.02, 0.25
_MEDIA = {CONVERSATION.name: live.Medium.TEXT, SPEECH.name: live.Medium.VOICE}
# In "Prove you're human" people paste machines' words for fun, and a duel has no people in it.
_KINDS = (live.Kind.PUBLIC, live.Kind.INVITE, live.Kind.PRACTICE)


@dataclass(frozen=True)
class Lesson:
    example: Example
    origin: Origin


def gather(challenge: str, imported: Mapping[str, Ratings]) -> list[Lesson]:
    """The newest first. `imported` rates packs' items, each under `PACK/ITEM`."""
    most = MOST_SPOKEN if challenge == SPEECH.name else MOST_TEXTS
    rounds = _from_rounds(_MEDIA[challenge]) if challenge in _MEDIA else iter(())
    return [*_loaded(rounds, most), *_loaded(_from_packs(challenge, imported), most)]


def id_in_a_table(item_key: str) -> str:
    return f"{item_key.split('/')[1]}/{item_id(item_key)}"


@dataclass(frozen=True)
class _Candidate:
    human: bool
    speaker: str
    source: str
    origin: Origin
    exhibit: Callable[[], Exhibit | None]
    ratings: Callable[[], Ratings]


def _loaded(candidates: Iterator[_Candidate], most: int) -> Iterator[Lesson]:
    taken: Counter[bool | str] = Counter()
    for each in candidates:
        share = _MOST_SHARE_OF_A_PLAYER if each.origin.user else _MOST_SHARE_OF_ANOTHER
        if taken[each.human] < most and taken[each.speaker] < share * most and (exhibit := each.exhibit()):
            taken.update((each.human, each.speaker))
            yield Lesson(Example(exhibit, each.human, each.speaker, each.source, each.ratings()), each.origin)
        if min(taken[True], taken[False]) >= most:
            return


def _from_rounds(medium: str) -> Iterator[_Candidate]:
    for seat in _consented_seats(medium).select_related("agent__agent__registration").iterator(500):
        speaker = f"agent {seat.agent.agent_id}" if seat.agent else f"user {seat.user_id}"
        source = speaker if seat.agent else "players"
        load, ratings = partial(exhibits.of_seat, seat), partial(_ratings_of_seat, seat)
        origin = origin_of_seat(seat, is_spoken=medium == live.Medium.VOICE)
        yield _Candidate(seat.agent is None, speaker, source, origin, load, ratings)


def _consented_seats(medium: str) -> QuerySet[live.Seat]:
    """Everyone in the round must have agreed then and must still: an agent's replies echo its partner."""
    purposes = [Purpose.VOICE, Purpose.TEACH] if medium == live.Medium.VOICE else [Purpose.TRAIN]
    agrees = Q(consent__has_keys=purposes)
    for purpose in purposes:
        agrees &= Q(Exists(Consent.objects.filter(user=OuterRef("user"), purpose=purpose, withdrawn_at=None)))
    objectors = live.Seat.objects.filter(~agrees, round=OuterRef("round"), agent=None)
    return live.Seat.objects.filter(
        ~Exists(objectors),
        ~Exists(recorded.Paste.objects.filter(seat=OuterRef("pk"))),
        is_witness(),
        round__kind__in=_KINDS,
        round__medium=medium,
        round__is_void=False,
        round__match__rounds_open=0,
    ).order_by("-round_id", "number")


def _from_packs(challenge: str, imported: Mapping[str, Ratings]) -> Iterator[_Candidate]:
    """A pack does not name its speakers, so each of its sources stands as one."""
    decks = list(SPOKEN) if challenge == SPEECH.name else [challenge]
    # The shipped chats are kept for play, and no judge may learn them.
    items = drawing.in_play().filter(deck__in=decks, pack__isnull=False).exclude(pack__slug__in=shipped())
    sides = recorded.Side.objects.filter(item__in=items).order_by("item__draw", "speaker")
    for side in sides.select_related("item__pack", "source__agent__agent").iterator(500):
        origin = origin_of_side(side)
        speaker = f"agent {origin.agent}" if origin.agent else f"source {side.source_id}"
        load, ratings = partial(exhibits.of_side, side), partial(_ratings_of_side, side, imported)
        yield _Candidate(side.source.kind == recorded.Kind.HUMAN, speaker, speaker, origin, load, ratings)


def _ratings_of_seat(seat: live.Seat) -> Ratings:
    return _apart(players.ratings_of_seats([seat.pk]).get(seat.pk, {}), seat.ai_verdicts.all())


def _ratings_of_side(side: recorded.Side, imported: Mapping[str, Ratings]) -> Ratings:
    own = _apart(players.ratings_of_sides([side.pk]).get(side.pk, {}), ItemVerdict.objects.filter(side=side))
    is_rated_side = side.speaker == "B" or side.item.sides.count() == 1
    return {**own, **(imported.get(id_in_a_table(side.item.key), {}) if is_rated_side else {})}


def _apart(by_players: Mapping[str, Sequence[int]], verdicts: QuerySet[Any]) -> Ratings:
    """A zero-shot judge's traits are a model's ratings. A trained judge's are only its guesses at some."""
    by_models: dict[str, list[int]] = {}
    outside = verdicts.filter(judge__in=Member.objects.exclude(base_url=""), explanation__isnull=False)
    for explanation in outside.values_list("explanation", flat=True):
        for trait in explanation["traits"]:
            if trait["source"] == "model":
                by_models.setdefault(trait["trait"], []).append(round(trait["score"]))
    both: Ratings = {"players": by_players, "model": by_models}
    return {source: ratings for source, ratings in both.items() if ratings}
