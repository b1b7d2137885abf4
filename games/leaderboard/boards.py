"""Reads a board's snapshot."""

from typing import Any

from games.leaderboard.models import Board, JudgeRow
from turinggame.core import clock

TOP_JUDGES = 100


def board(format: str, user_id: int | None = None) -> dict[str, Any]:
    snapshot = Board.objects.filter(format=format, is_whole=True).order_by("-pk").first()
    rows = JudgeRow.objects.filter(board=snapshot).select_related("user").order_by("position")
    own = rows.filter(user=user_id).first() if user_id else None
    return {
        "format": format,
        "fitted_at": clock.iso(snapshot.fitted_at.timestamp()) if snapshot else None,
        "verdicts": snapshot.verdicts if snapshot else 0,
        "people": snapshot.people if snapshot else None,
        "agents": snapshot.agents if snapshot else [],
        "judges": [_judge(row, user_id) for row in rows[:TOP_JUDGES]],
        "you": _judge(own, user_id) if own else None,
    }


def _judge(row: JudgeRow, user_id: int | None) -> dict[str, Any]:
    name = row.user.name if row.user else row.ai_name
    return {"name": name, **row.figures, "you": user_id is not None and row.user_id == user_id}
