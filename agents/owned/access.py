"""An owner's key, and which addresses their agent may be at."""

from typing import Literal

from django.conf import settings

from turinggame.core import sealing


def reach(is_operator: bool) -> Literal["global", "private"]:
    return "private" if is_operator or settings.ALLOW_PRIVATE_ENDPOINTS else "global"


def seal_key(key: str, agent_id: int, base_url: str) -> str:
    return sealing.seal(key, _use(agent_id, base_url)) if key else ""


def open_key(sealed: str, agent_id: int, base_url: str) -> str | None:
    """None where the key was given for another address, or the site's secret key has changed."""
    return sealing.unseal(sealed, _use(agent_id, base_url)) if sealed else ""


def _use(agent_id: int, base_url: str) -> str:
    return f"key of agent {agent_id} for {base_url}"
