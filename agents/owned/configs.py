"""All that decides how an owner's agent plays, as its version's config."""

from collections.abc import Mapping
from typing import Any

from agents.models import Registration
from agents.owned import access
from agents.owned.presets import DEFAULT_PROMPT, DEFAULT_SAMPLING
from turinggame.accounts.models import User
from turinggame.core import outbound
from turinggame.core.errors import Invalid

_FOR_ENDPOINTS = ("base_url", "api_key", "prompt", "sampling")
# Servers that need no key are given words such as "none" and "ollama".
_SHORTEST_REAL_KEY = 12


def merged(kind: str, config: Mapping[str, Any], terms: Mapping[str, Any], owner: User) -> dict[str, Any]:
    if kind == Registration.Kind.DIAL_OUT:
        if stray := next((name for name in _FOR_ENDPOINTS if terms.get(name)), None):
            raise Invalid(f"{stray}: A dial-out agent has none, since its own program makes the replies.")
        return {"model": terms.get("model", config.get("model", ""))}
    wanted = {**config, **terms}
    for name in ("base_url", "model"):
        if not wanted.get(name):
            raise Invalid(f"{name}: An endpoint agent needs one.")
    is_same_address = wanted["base_url"] == config.get("base_url")
    sampling = wanted.get("sampling")
    return {
        "base_url": wanted["base_url"] if is_same_address else _base_url(wanted["base_url"], owner),
        "model": wanted["model"],
        "prompt": (wanted.get("prompt") or DEFAULT_PROMPT).replace("\r\n", "\n"),
        # The limit on tokens is the limit on the bill, so there always is one.
        "sampling": {"max_tokens": DEFAULT_SAMPLING["max_tokens"], **(sampling or {})}
        if sampling is not None
        else dict(DEFAULT_SAMPLING),
    }


def keep_key_out(shown: Mapping[str, Any], key: str) -> None:
    """A key pasted into another field would be stored, shown and exported as it is."""
    for name, value in shown.items():
        if len(key) >= _SHORTEST_REAL_KEY and key in str(value):
            raise Invalid(f"{name}: This holds your key, and is not kept secret. Take the key out.")


def _base_url(text: str, owner: User) -> str:
    try:
        return outbound.base_url(text, access.reach(owner.is_operator))
    except Invalid as error:
        raise Invalid(f"base_url: {error.message}", error.code) from None
