"""An agent's own turns that a judge pointed at, as far as its owner may read or hear them.

They may play a duel, and a round in which they sat and had the reveal. Of any other they get the caption.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from games.duels.models import GALLERY
from games.live import keeping, log
from games.live.explaining import Spoken, Written, highlights_in
from games.live.models import Clip, Kind, Medium, Seat
from games.live.turns import turns_of
from games.reports.traits.readings import Reading
from games.rules.events import Event, Revealed, Said
from games.rules.formats import ALL_FORMATS
from games.rules.state import Setup
from judges.traits.catalogue import EMOTION_MISMATCH, TRAITS
from turinggame.core import clock

Json = dict[str, Any]

_MOST = 3


@dataclass(frozen=True, slots=True)
class _Turn:
    # A message, or a caption.
    words: str | None
    is_spoken: bool = False
    sound: Spoken | None = None


class Moments:
    def __init__(self, owner_id: int, seats: Sequence[Seat]) -> None:
        self._owner_id, self._seats = owner_id, {seat.pk: seat for seat in seats}
        round_ids = [seat.round_id for seat in seats]
        self._logs = log.events_of(round_ids)
        self._tables = defaultdict(list)
        at_table = Seat.objects.filter(round__in=round_ids).order_by("number")
        for row in at_table.values("pk", "round", "number", "user", "agent", "round__duel"):
            self._tables[row["round"]].append(row)
        clips = Clip.objects.filter(seat__in=self._seats).values_list("pk", "created_at", "expires_at")
        self._lasting = {
            pk for pk, made, expires in clips if clock.utcnow() < keeping.kept_until(made, expires)
        }
        self._turns: dict[str, list[_Turn]] = {}

    def against(self, trait: str, readings: Sequence[Reading]) -> list[Json]:
        """Those that can be played come first, then the weightiest. No two show the same turn or words."""
        found = [moment for reading in readings for moment in self._in(reading, trait)]
        distinct: dict[object, Json] = {}
        for moment in sorted(found, key=lambda each: (not each["audio"], each["weight"])):
            distinct.setdefault(moment["audio"] or moment["text"], moment)
        return list(distinct.values())[:_MOST]

    def _in(self, reading: Reading, trait: str) -> Iterator[Json]:
        seat = self._seats[reading.seat_id]
        # A caption shows nothing of rhythm or breath.
        shows_in_words = trait == EMOTION_MISMATCH or TRAITS[trait].applies_to_text
        for highlight in reading.highlights:
            if highlight["trait"] != trait or highlight["weight"] > 0:
                continue
            turns = self._turns_of(seat)
            if not 0 <= highlight["turn"] < len(turns):
                continue
            turn = turns[highlight["turn"]]
            written = Written(turn.words) if turn.words and shows_in_words else None
            if written and turn.is_spoken and not turn.sound:
                highlight = highlight | {"start": 0, "end": len(written.text)}
            for moment in highlights_in({"highlights": [highlight]}, [turn.sound or written] * len(turns)):
                yield moment | {
                    "caption": turn.words if turn.sound else None,
                    "round": seat.pk,
                    "kind": seat.round.kind,
                    "day": seat.round.started_at.date().isoformat(),
                }

    def _turns_of(self, seat: Seat) -> list[_Turn]:
        if seat.pk not in self._turns:
            events = self._logs[seat.round_id]
            self._turns[seat.pk] = (
                list(self._spoken(seat, events))
                if seat.round.medium == Medium.VOICE
                else [_Turn(e.words) for e in events if isinstance(e, Said) and e.seat == seat.number]
            )
        return self._turns[seat.pk]

    def _spoken(self, seat: Seat, events: list[Event]) -> Iterator[_Turn]:
        setup, urls = self._setup(seat), {}
        if listener := self._listener(seat, events):
            number, path = listener
            urls = {
                turn.clip_id: f"/api/v1/{path}/audio/{turn.seq}" for turn in turns_of(setup, number, events)
            }
        for turn in turns_of(setup, seat.number, events):
            if turn.seat != seat.number:
                continue
            if turn.clip_id not in self._lasting:
                yield _Turn(None)
            else:
                url = urls.get(turn.clip_id)
                yield _Turn(turn.caption, True, Spoken(url, 0, turn.seconds) if url else None)

    def _listener(self, seat: Seat, events: list[Event]) -> tuple[int, str] | None:
        """The seat from which the owner may hear the round, and its path."""
        table = self._tables[seat.round_id]
        if seat.round.kind == Kind.DUEL:
            return GALLERY, f"duels/{table[0]['round__duel']}"
        revealed = {event.seat for event in events if isinstance(event, Revealed)}
        own = (row for row in table if row["user"] == self._owner_id and row["number"] in revealed)
        return next(((row["number"], f"rounds/{row['pk']}") for row in own), None)

    def _setup(self, seat: Seat) -> Setup:
        """Enough to number the turns. Loading a whole table would take a query for each voice duel."""
        round, table = seat.round, self._tables[seat.round_id]
        return Setup(
            ALL_FORMATS[round.format],
            tuple("agent" if row["agent"] else None for row in table),
            round.kind,
            medium=round.medium,
            has_captions=round.has_captions,
            audio_paths=("",) * len(table),
        )
