"""The one screening and normalisation that every message passes, a person's or an agent's."""

from turinggame.core.blocking import cause_to_block
from turinggame.core.errors import Invalid
from turinggame.core.normalising import normalise
from turinggame.core.transcript import MAX_MESSAGE_CHARS

_ONE_FOR_ONE = str.maketrans({"\N{HORIZONTAL ELLIPSIS}": ".", "\N{EM DASH}": "-", "\N{HORIZONTAL BAR}": "-"})


def screen(text: str, limit: int = MAX_MESSAGE_CHARS) -> str:
    """The text as others will see it. Raises Invalid, coded `too_long`, `empty` or `blocked`."""
    _check_length(text, limit)
    shown = normalise(text)
    if len(shown) > limit:
        # It fitted as typed, so spelling out its dashes and ellipses must not be what refuses it.
        shown = normalise(text.translate(_ONE_FOR_ONE))
        _check_length(shown, limit)
    if not shown:
        raise Invalid("There is nothing to send.", "empty")
    if cause := cause_to_block(shown):
        raise Invalid(f"That seems to contain {cause}, which is not allowed here.", "blocked")
    return shown


def _check_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise Invalid(f"That is {len(text)} characters long, and the limit is {limit}.", "too_long")
