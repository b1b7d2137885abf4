"""Keeps a key out of what a server sends back."""

import re
from itertools import groupby

from agents.witness import WitnessError

_MASKED_RUN, _SECRET_RUN = 6, 16
# What people type where a server needs no key. A reply may well say "empty".
_PLACEHOLDERS = frozenset({"anything", "ollama", "lm-studio", "llama.cpp", "not-needed", "nothing"})


def masked(text: str, key: str) -> str:
    """Hides each run of six or more of the key's characters, since providers quote parts of keys."""
    if len(key) < _MASKED_RUN:
        return re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "***", text) if key else text
    runs = {key[at : at + _MASKED_RUN] for at in range(len(key) - _MASKED_RUN + 1)}
    hidden = [False] * len(text)
    for at in range(len(text)):
        if text[at : at + _MASKED_RUN] in runs:
            hidden[at : at + _MASKED_RUN] = [True] * _MASKED_RUN
    pieces = groupby(zip(hidden, text, strict=True), key=lambda pair: pair[0])
    return "".join("***" if hide else "".join(letter for _, letter in piece) for hide, piece in pieces)


def check_absent(key: str, *texts: str) -> None:
    """Raises where a text holds the key, or a long piece of it, as a reply that was cut short might."""
    if len(key) < _MASKED_RUN or key.lower() in _PLACEHOLDERS:
        return
    starts = range(0, len(key) - _SECRET_RUN, max(4, len(key) // 40))
    pieces = [key[-_SECRET_RUN:], *(key[at : at + _SECRET_RUN] for at in starts)]
    if any(piece in text for text in texts if text for piece in pieces):
        raise WitnessError("The model's reply held its own key, so it was thrown away.")
