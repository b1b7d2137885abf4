"""The two ways in which a call ends."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    # Names are in lower case. Either may echo a key.
    headers: dict[str, str] = field(repr=False)
    body: bytes = field(repr=False)


class CallFailed(Exception):
    """A sentence that other players may read, so it names no host, address or key."""


class NotSent(CallFailed):
    """It failed before any of the request had left."""
