"""Fits each format's, in each medium, and each challenge's board, and stores the snapshot."""

from datetime import datetime, timedelta
from itertools import product
from typing import Any

from django.db.models import Max

from agents.models import AgentVersion, Stage
from games.bench.models import Member
from games.leaderboard import sources
from games.leaderboard.models import Board, JudgeRow
from games.leaderboard.ratings import Rating, Ratings, fit, fit_agents
from games.live.models import Medium
from games.live.shares import board_of
from games.recorded.decks import DECKS
from games.recorded.models import Set
from games.rules.formats import DUEL, FORMATS
from turinggame.core import clock

# SQLite has one write lock, and every live message waits for it.
_ROWS_AT_ONCE = 100
# A set is dated before it is stored, and may wait this long for that lock.
_TIME_TO_COMMIT = timedelta(seconds=20)


def refit() -> None:
    for medium, format in product(Medium.values, FORMATS.values()):
        name, ratings = board_of(format.name, medium), fit(sources.verdicts_in(format, medium))
        _store(name, ratings, _by_people(ratings))
        _steer_matchmaking(name, ratings.agents)
    agents = fit_agents(sources.verdicts_in_duels())
    _store(DUEL.name, Ratings(agents, [], None), sum(agent.verdicts for agent in agents))
    for deck in filter(_has_new_sets, DECKS):
        began = clock.utcnow()
        ratings = fit(sources.verdicts_on_items(deck))
        _store(deck, ratings, _by_people(ratings), "source", began)


def _by_people(ratings: Ratings) -> int:
    return sum(judge.verdicts for judge in ratings.judges if judge.kind == "human")


def _has_new_sets(deck: str) -> bool:
    """A challenge may have a million verdicts, which a live round's refit should not wait for."""
    finished = Set.objects.filter(deck=deck, finished_at__isnull=False)
    last = Board.objects.filter(format=deck, is_whole=True).aggregate(at=Max("fitted_at"))["at"]
    if last is None:
        return finished.exists()
    since = last - _TIME_TO_COMMIT
    # A backfill, a new name or a removal changes its AI judges' rows.
    return (
        finished.filter(finished_at__gte=since).exists()
        or Member.objects.filter(reranked_at__gte=since).exists()
    )


def _steer_matchmaking(format: str, agents: list[Rating]) -> None:
    widths = {int(agent.name): round(agent.high - agent.low, 2) for agent in agents}
    for pk, known in AgentVersion.objects.filter(stage=Stage.LISTED).values_list("pk", "uncertainty"):
        if known.get(format, 1) != widths.get(pk, 1):
            AgentVersion.objects.filter(pk=pk).update(uncertainty=known | {format: widths.get(pk, 1)})


def _store(
    format: str, ratings: Ratings, verdicts: int, agents_by: str = "version", as_of: datetime | None = None
) -> None:
    snapshot = {
        "fitted_at": as_of or clock.utcnow(),
        "verdicts": verdicts,
        "agents": [{agents_by: int(agent.name), **_as_witness(agent)} for agent in ratings.agents],
        "people": _as_witness(ratings.people) if ratings.people else None,
    }
    board = Board.objects.create(format=format, **snapshot)
    rows = _judge_rows(board, ratings.judges)
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        JudgeRow.objects.bulk_create(rows[first : first + _ROWS_AT_ONCE])
    Board.objects.filter(pk=board.pk).update(is_whole=True)
    _delete_older_than(board)


def _delete_older_than(board: Board) -> None:
    """Spares the one before, which a reader may be half-way through."""
    older = Board.objects.filter(format=board.format, pk__lt=board.pk)
    spared = older.filter(is_whole=True).order_by("-pk")[:1]
    for stale in older.exclude(pk__in=[previous.pk for previous in spared]):
        while ids := list(stale.judges.values_list("pk", flat=True)[: 5 * _ROWS_AT_ONCE]):
            JudgeRow.objects.filter(pk__in=ids).delete()
        stale.delete()


def _judge_rows(board: Board, judges: list[Rating]) -> list[JudgeRow]:
    rows: list[JudgeRow] = []
    rank, above = 0, None
    for judge in judges:
        user_id = sources.user_id_of(judge.name) if judge.kind == "human" else None
        if judge.kind == "human" and user_id is None:
            continue
        if (judge.low, judge.rate) != above:
            rank, above = len(rows) + 1, (judge.low, judge.rate)
        figures = {
            "rank": rank,
            "kind": judge.kind,
            "accuracy": judge.rate,
            "correct": judge.hits,
            **_common(judge),
        }
        ai_name = sources.ai_judges_name(judge.name) if judge.kind == "machine" else ""
        rows.append(
            JudgeRow(board=board, position=len(rows), user_id=user_id, ai_name=ai_name, figures=figures)
        )
    return rows


def _as_witness(rating: Rating) -> dict[str, Any]:
    return {"pass_rate": rating.rate, "passed": rating.hits, **_common(rating)}


def _common(rating: Rating) -> dict[str, Any]:
    return {
        "low": rating.low,
        "high": rating.high,
        "verdicts": rating.verdicts,
        "provisional": rating.provisional,
    }
