"""A round's log in the database: events to rows, and back."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any

import orjson
from django.db import connection
from django.db.models import Max

from games.live.models import Entry, Kind, Medium, Round, Seat
from games.rules import events
from games.rules.events import Event
from games.rules.formats import ALL_FORMATS, QUESTIONER
from games.rules.state import Setup

# These names are stored, so they never change.
_KINDS: dict[type[Event], str] = {
    events.Started: "started",
    events.Said: "said",
    events.Spoke: "spoke",
    events.Captioned: "captioned",
    events.Asked: "asked",
    events.AgentFailed: "agent_failed",
    events.VerdictOpened: "verdict_opened",
    events.Judged: "judged",
    events.Revealed: "revealed",
    events.Closed: "closed",
    events.Finished: "finished",
}
_CLASSES = {kind: cls for cls, kind in _KINDS.items()}
_SHARED = ("at", "seat", "command", "words")
_DETAILS = {cls: [field.name for field in fields(cls) if field.name not in _SHARED] for cls in _KINDS}
_OWN_COLUMNS = {cls: [field.name for field in fields(cls) if field.name in _SHARED] for cls in _KINDS}
_COLUMNS = ("round_id", "seq", "kind", *_SHARED, "details")

Row = tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Occupant:
    seat_id: str
    user_id: int | None
    agent_id: int | None


@dataclass(frozen=True, slots=True)
class Table:
    """A round apart from its events."""

    round_id: int
    match_id: int
    seed: int
    setup: Setup
    occupants: tuple[Occupant, ...]


Log = tuple[Table, list[Event]]


def row_of(round_id: int, seq: int, event: Event) -> Row:
    details = {name: getattr(event, name) for name in _DETAILS[type(event)]}
    shared = [getattr(event, name, None) for name in _SHARED]
    return (round_id, seq, _KINDS[type(event)], *shared, orjson.dumps(details).decode())


def insert(rows: Sequence[Row]) -> None:
    """One statement, by hand: `bulk_create` costs several times the rest of a message's path."""
    marks = ",".join([f"({','.join(['%s'] * len(_COLUMNS))})"] * len(rows))
    statement = f"INSERT INTO {Entry._meta.db_table} ({','.join(_COLUMNS)}) VALUES {marks}"
    with connection.cursor() as cursor:
        cursor.execute(statement, [value for row in rows for value in row])


def load(round_id: int) -> Log:
    return load_many([round_id])[0]


def load_many(round_ids: Collection[int]) -> list[Log]:
    logs = events_of(round_ids)
    return [(table, logs[table.round_id]) for table in _tables(round_ids)]


def events_of(round_ids: Collection[int]) -> dict[int, list[Event]]:
    logs = defaultdict(list)
    for row in Entry.objects.filter(round__in=round_ids).order_by("round_id", "seq").values(*_COLUMNS):
        cls = _CLASSES[row["kind"]]
        logs[row["round_id"]].append(cls(**{name: row[name] for name in _OWN_COLUMNS[cls]}, **row["details"]))
    return logs


def lengths(round_ids: Collection[int]) -> dict[int, int]:
    return dict(Entry.objects.filter(round__in=round_ids).values_list("round").annotate(Max("seq")))


def has_command(round_id: int, seat: int, command_id: str) -> bool:
    return Entry.objects.filter(round=round_id, seat=seat, command=command_id).exists()


def _tables(round_ids: Collection[int]) -> list[Table]:
    seats = defaultdict(list)
    rows = Seat.objects.filter(round__in=round_ids).select_related("round", "agent__agent")
    for seat in rows.order_by("round_id", "number"):
        seats[seat.round].append(seat)
    return [_table(round, its_seats) for round, its_seats in seats.items()]


def _table(round: Round, seats: list[Seat]) -> Table:
    format = ALL_FORMATS[round.format]
    agents = tuple(
        str(seat.agent) if seat.agent else QUESTIONER if format.places[seat.number].asks else None
        for seat in seats
    )
    setup = Setup(
        format,
        agents,
        round.kind,
        may_be_rated=not round.unrated_because,
        medium=round.medium,
        has_captions=round.has_captions,
        audio_paths=_audio_paths(round, seats) if round.medium == Medium.VOICE else (),
    )
    occupants = tuple(Occupant(seat.pk, seat.user_id, seat.agent_id) for seat in seats)
    return Table(round.pk, round.match_id, round.seed, setup, occupants)


def _audio_paths(round: Round, seats: list[Seat]) -> tuple[str, ...]:
    if round.kind != Kind.DUEL:
        return tuple(f"/api/v1/rounds/{seat.pk}/audio" for seat in seats)
    # A gallery is shared, and knows its round by the duel's id.
    duel_id = Round.objects.values_list("duel", flat=True).get(pk=round.pk)
    return (f"/api/v1/duels/{duel_id}/audio",) * len(seats)
