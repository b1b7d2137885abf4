"""The rows that follow from events, written in the same transaction, so that no query needs the log."""

from collections.abc import Sequence

from django.db.models import F, Q

from games.bench import roster
from games.live.log import Table
from games.live.models import AiVerdict, Kind, Match, Medium, Revision, Round, Seat, Verdict
from games.rules.events import Closed, Event, Finished, Judged, Revealed
from games.rules.state import Setup
from judges.protocol import Judge
from turinggame.core.answers import CONVERSATION, SPEECH
from turinggame.core.clock import as_datetime


def has_records(events: Sequence[Event]) -> bool:
    """A verdict comes with a closed seat."""
    return any(type(event) in (Closed, Finished) for event in events)


def write(table: Table, events: Sequence[Event]) -> None:
    reveals = {event.seat: event for event in events if isinstance(event, Revealed)}
    for event in events:
        match event:
            case Judged():
                _note_verdict(table, event, reveals[event.seat])
            case Closed():
                Seat.objects.filter(pk=table.occupants[event.seat].seat_id).update(
                    closed_at=as_datetime(event.at)
                )
            case Finished():
                _finish(table, event)


def judges_for(setup: Setup) -> Sequence[Judge]:
    """Those that will give a verdict on the round. It does not depend on who sits where."""
    challenge, stays_here = challenge_in(setup.medium), has_players_voice(setup.medium, setup.kind)
    sitting = (seated for seated in roster.everyone() if seated.sits_for(challenge))
    return [seated.listed for seated in sitting if not (stays_here and seated.is_outside)]


def challenge_in(medium: str) -> str:
    return SPEECH.name if medium == Medium.VOICE else CONVERSATION.name


def has_players_voice(medium: str, kind: str) -> bool:
    """No consent that a player gives lets their voice go to an operator's outside model."""
    return medium == Medium.VOICE and kind != Kind.DUEL


def publish(match_id: int) -> None:
    """Tells the readers of results to look again, once nobody in the match is still guessing."""
    counts = Q(unrated_because="") | Q(kind=Kind.DUEL)
    if Round.objects.filter(counts, match=match_id, match__rounds_open=0).exists():
        results_changed()


def results_changed() -> None:
    if not Revision.objects.update(number=F("number") + 1):
        Revision.objects.get_or_create(pk=1)
        Revision.objects.update(number=F("number") + 1)


def _note_verdict(table: Table, judged: Judged, revealed: Revealed) -> None:
    Verdict.objects.create(
        judge_id=table.occupants[judged.seat].seat_id,
        witness_id=table.occupants[judged.witness].seat_id,
        human=judged.human,
        confidence=judged.confidence,
        correct=bool(revealed.correct),
        rated=revealed.rated,
        given_at=as_datetime(judged.at),
    )


def _finish(table: Table, finished: Finished) -> None:
    at = as_datetime(finished.at)
    Round.objects.filter(pk=table.round_id).update(finished_at=at, host=None)
    Seat.objects.filter(round=table.round_id, closed_at=None).update(closed_at=at)
    Match.objects.filter(pk=table.match_id).update(rounds_open=F("rounds_open") - 1)
    judges, challenge = judges_for(table.setup), challenge_in(table.setup.medium)
    AiVerdict.objects.bulk_create(
        AiVerdict(
            witness_id=table.occupants[seat].seat_id,
            judge=judge.slug,
            judge_name=judge.name,
            challenge=challenge,
            queue_at=at,
        )
        for seat in table.setup.format.witnesses
        for judge in judges
    )
    publish(table.match_id)
