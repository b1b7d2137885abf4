"""An owner's daily caps. They are counted in the database, so they hold across processes and restarts."""

from datetime import date
from typing import Any

from django.db.models import F

from agents.models import DailyUsage
from turinggame.core import clock

CAPS = ("rounds_at_once", "rounds_a_day", "tokens_a_day", "others_at_once", "others_a_day")

# English takes about four bytes a token, so this errs high.
_BYTES_A_TOKEN = 3
_REPLIES_A_ROUND, _CHAT_TOKENS = 10, 150
# The count is the server's word, and must fit the column.
MOST_TOKENS_A_CALL = 10**7


def today() -> date:
    return clock.utcnow().date()


def tokens_in(text: str) -> int:
    return len(text.encode(errors="replace")) // _BYTES_A_TOKEN + 1


def tokens_for_call(config: dict[str, Any]) -> int:
    return tokens_in(config["prompt"]) + _CHAT_TOKENS + config["sampling"]["max_tokens"]


def tokens_for_round(config: dict[str, Any]) -> int:
    return (_REPLIES_A_ROUND - 1) * (tokens_in(config["prompt"]) + _CHAT_TOKENS) + tokens_for_call(config)


def count_round(agent_id: int, day: date, for_others: bool, change: int = 1) -> None:
    DailyUsage.objects.get_or_create(agent_id=agent_id, day=day)
    DailyUsage.objects.filter(agent_id=agent_id, day=day).update(
        rounds=F("rounds") + change, others_rounds=F("others_rounds") + change * for_others
    )
