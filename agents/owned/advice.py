"""What an owner should know of a trial, beyond whether it passed."""

import re
from collections.abc import Iterator

from agents.owned.attempts import Attempt
from agents.persona import TRAIT_NAMES
from agents.witness import ANSWER_SECONDS
from turinggame.core.transcript import MAX_MESSAGE_CHARS

_SLOW_SECONDS = 10
_PLACEHOLDER = re.compile(r"\{([A-Za-z_]{1,20})\}")


def advice(attempt: Attempt) -> Iterator[str]:
    config, answer = attempt.version.config, attempt.answer
    placeholders = _PLACEHOLDER.findall(config.get("prompt", ""))
    if unknown := next((name for name in placeholders if name not in TRAIT_NAMES), None):
        yield f"The prompt has {{{unknown}}}, which is no trait, so the model is sent it as it is."
    if answer and answer.model and not _is_same_model(answer.model, config["model"]):
        yield f"The server calls its model {answer.model}. This agent's page will say {config['model']}."
    is_rambling = answer and answer.cut and attempt.reply and len(answer.text) > 2 * MAX_MESSAGE_CHARS
    if is_rambling:
        yield f"Only {MAX_MESSAGE_CHARS} characters are kept. A lower max_tokens would save time and tokens."
    elif (attempt.seconds or 0) > _SLOW_SECONDS:
        remedy = " A lower max_tokens, or fewer rounds at once, may help." if "sampling" in config else ""
        cost = f"A reply that takes over {ANSWER_SECONDS} s is silence, and loses a duel."
        yield f"That is slow. {cost}{remedy}"


def _is_same_model(one: str, other: str) -> bool:
    """Providers add a date, a tag or a maker's name."""
    return one.lower() in other.lower() or other.lower() in one.lower()
