"""The one screening and normalisation that every message passes, a person's or an agent's."""

import unicodedata

from turinggame.core.errors import Invalid
from turinggame.core.transcript import MAX_MESSAGE_CHARS


def screen(text: str, limit: int = MAX_MESSAGE_CHARS) -> str:
    """The text as others will see it. Raises Invalid, coded `too_long`, `empty` or `blocked`."""
    if len(text) > limit:
        raise Invalid(f"That is {len(text)} characters long, and the limit is {limit}.", "too_long")
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if not text:
        raise Invalid("There is nothing to send.", "empty")
    return text
