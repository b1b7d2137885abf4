"""Turns the bytes of an answer into JSON, whether it came whole or as a stream of events."""

import json
import re
from typing import Any

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_EVENT = re.compile(rb"^(data|error): ?(.*)", re.MULTILINE)
# No real stream fits more into an answer's bytes.
_MOST_EVENTS = 2500


def parse(body: bytes) -> Any:
    """None where it is not JSON."""
    try:
        parsed = json.loads(body.decode("utf-8-sig", errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return None
    # Gemini puts its errors in a list.
    return parsed[0] if isinstance(parsed, list) and len(parsed) == 1 else parsed


def events(body: bytes) -> tuple[list[dict[str, Any]], bool]:
    """The objects in a stream of server-sent events, and whether it came to its end marker."""
    found: list[dict[str, Any]] = []
    for kind, data in _EVENT.findall(body)[:_MOST_EVENTS]:
        if data.strip() == b"[DONE]":
            return found, True
        if isinstance(event := parse(data), dict):
            found.append({"error": event} if kind == b"error" else event)
    return found, False


def printable(text: str) -> str:
    """Without what a database or a page cannot hold, such as a null or half of an emoji."""
    return _UNPRINTABLE.sub("", text)
