"""How many more rounds the site's speech can answer and caption in time.

These places are few, and shared by every kind of round, so a judge could see them fill. A voice match
therefore takes all that it might need before its toss, and keeps them until the whole match is over.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings

from agents.voice import site
from games.live.models import QUEUED, Kind, Match, Medium, Round, Ticket
from turinggame.core import clock
from turinggame.core.audio.sound import require_installed
from turinggame.core.errors import Conflict

KEEP_SECONDS = 60

_FOR_A_PAIR = 2
_START_AT_ONCE = (Kind.PRACTICE, Kind.PROVE)


@dataclass(frozen=True, slots=True)
class VoiceTerms:
    """What a voice match takes, whichever way its toss falls."""

    reserved: Sequence[int]
    speech_places: int
    caption_places: int


@dataclass
class Load:
    """What the open voice matches have taken."""

    # By kind of round and agent's version.
    reserved: Counter[tuple[str, int]]
    # By kind of round.
    speech_places: Counter[str]
    caption_places: int = 0


def load() -> Load:
    rounds = Round.objects.filter(medium=Medium.VOICE, match__in=Match.objects.filter(rounds_open__gt=0))
    columns = ("match", "kind", "match__reserved", "match__speech_places", "match__caption_places")
    taken = Load(Counter(), Counter())
    for _, kind, reserved, speech, captions in {row[0]: row for row in rounds.values_list(*columns)}.values():
        taken.reserved.update((kind, version_id) for version_id in reserved)
        taken.speech_places[kind] += speech
        taken.caption_places += captions
    return taken


class SpeechPlaces:
    """Read and use it under the matchmaking lock."""

    def __init__(self, taken: Load, kind: str) -> None:
        self._taken, self._kind = taken, kind
        self._places, self._caption_places = _places_for(kind)
        # Or these, which need no partner, would take each place as it came free.
        fits_a_pair = self._places >= _FOR_A_PAIR
        self._gives_way = kind in (*_START_AT_ONCE, Kind.DUEL) and fits_a_pair and _a_pair_waits()

    def has_room(self, slug: str, drawn: int) -> bool:
        """For one more cascade, beside those `drawn` for the same match.

        Anyone can hold an unrated round open for half an hour, which must not close the public queue. A site
        with places to spare keeps two for it, and a smaller one goes over by that many at most.
        """
        places = round(self._places * (settings.RATE_FACTOR if slug == "eliza" else 1))
        taken, by_public = self._taken.speech_places.total() + drawn, self._taken.speech_places[Kind.PUBLIC]
        if self._kind == Kind.PUBLIC:
            return taken < places or by_public + drawn < min(places, _FOR_A_PAIR)
        if places >= 2 * _FOR_A_PAIR:
            taken += max(0, _FOR_A_PAIR - by_public)
        return not self._gives_way and taken < places

    def take(self, count: int) -> None:
        self._taken.speech_places[self._kind] += count

    def take_captions(self, rounds: int) -> int:
        """All of them, or none. A public match that goes over the places pays with its captions."""
        is_over = self._taken.speech_places.total() > self._places * max(1, settings.RATE_FACTOR)
        is_full = self._taken.caption_places + rounds > self._caption_places
        if is_full or (is_over and self._kind == Kind.PUBLIC):
            return 0
        self._taken.caption_places += rounds
        return rounds


def for_questioning() -> VoiceTerms:
    """Whatever is free. Without a place the questions are text, and the answers have no captions."""
    free = SpeechPlaces(load(), Kind.PROVE)
    return VoiceTerms((), int(free.has_room("", 0)), free.take_captions(1))


def _places_for(kind: str) -> tuple[int, int]:
    """For cascades and for captions. Practice with a named built-in agent starts however speech stands."""
    status = site.status()
    if status.state == "ready":
        return status.places, status.caption_places
    if kind not in _START_AT_ONCE:
        return 0, 0
    least = site.least_when_ready()
    return least.places, least.caption_places if status.is_on_its_way else 0


def _a_pair_waits() -> bool:
    waiting = Ticket.objects.filter(state__in=QUEUED, medium=Medium.VOICE, present_until__gt=clock.utcnow())
    return waiting.filter(note="agents_busy", agent="").exists()


def want() -> None:
    require_installed()
    site.want()


def keep_wanted() -> None:
    """Left to the agents alone, the speech process would go idle only after a toss that fell to people."""
    waiting = Ticket.objects.filter(state__in=QUEUED, medium=Medium.VOICE)
    if waiting.exists() or load().reserved:
        site.want()


def note() -> str:
    """What a ticket that needs the site's speech is waiting for, if anything."""
    return {"ready": "", "idle": "voice_loading", "loading": "voice_loading"}.get(
        site.status().state, "voice_failed"
    )


def require(may_wait: bool = False) -> None:
    """Raises, with the reason, unless the site can speak now, or soon for a caller that `may_wait`."""
    status = site.status()
    if status.state in ("missing", "failed"):
        raise Conflict(status.detail or "This site's agents cannot speak now.", f"voice_{status.state}")
    if status.state != "ready" and not may_wait:
        raise Conflict(status.detail or "The speech models are loading. Try again shortly.", "voice_loading")
