"""What an owner should know of a trial, beyond whether it passed."""

import re
from collections.abc import Iterator
from dataclasses import fields

from agents.owned.attempts import Attempt
from agents.persona import Persona
from turinggame.core.transcript import MAX_MESSAGE_CHARS

_SLOW_SECONDS = 10
_TRAITS = {trait.name for trait in fields(Persona)}
_PLACEHOLDER = re.compile(r"\{([A-Za-z_]{1,20})\}")


def advice(attempt: Attempt) -> Iterator[str]:
    config, answer = attempt.version.config, attempt.answer
    if unknown := next((n for n in _PLACEHOLDER.findall(config.get("prompt", "")) if n not in _TRAITS), None):
        yield f"The prompt has {{{unknown}}}, which is no trait, so the model is sent it as it is."
    if answer and answer.model and not _is_same_model(answer.model, config["model"]):
        yield f"The server calls its model {answer.model}. This agent's page will say {config['model']}."
    is_rambling = answer and answer.cut and attempt.reply and len(answer.text) > 2 * MAX_MESSAGE_CHARS
    if is_rambling:
        yield f"Only {MAX_MESSAGE_CHARS} characters are kept. A lower max_tokens would save time and tokens."
    elif (attempt.seconds or 0) > _SLOW_SECONDS:
        remedy = " A lower max_tokens, or fewer rounds at once, may help." if "sampling" in config else ""
        yield f"That is slow. A reply that takes over 25 s is silence, and loses a duel.{remedy}"


def _is_same_model(one: str, other: str) -> bool:
    """Providers add a date, a tag or a maker's name."""
    return one.lower() in other.lower() or other.lower() in one.lower()
