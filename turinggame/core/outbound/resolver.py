"""Looks names up, each on a thread of its own: a look-up cannot be cancelled, and may take a minute."""

import asyncio
import socket
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future

from turinggame.core.outbound.results import NotSent

_KEPT_SECONDS = 30
_MOST_NAMES = 500


def _system_lookup(name: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)]


class Resolver:
    """Calls that want the same name share one look-up, from any event loop."""

    def __init__(self, lookup: Callable[[str], Sequence[str]] = _system_lookup) -> None:
        self._lookup = lookup
        self._lock = threading.Lock()
        self._pending: dict[str, Future[tuple[str, ...]]] = {}
        self._known: dict[str, tuple[float, tuple[str, ...]]] = {}

    async def addresses(self, name: str) -> tuple[str, ...]:
        until, addresses = self._known.get(name, (0, ()))
        if time.monotonic() >= until:
            addresses = await asyncio.wrap_future(self._start(name))
        if not addresses:
            raise NotSent("No host has the name in the base URL. Check its spelling.")
        return addresses

    def _start(self, name: str) -> Future[tuple[str, ...]]:
        with self._lock:
            if name not in self._pending:
                if len(self._pending) >= _MOST_NAMES:
                    raise NotSent("The site is looking up too many names. Try again in a minute.")
                threading.Thread(target=self._find, args=[name], name="look-up", daemon=True).start()
                self._pending[name] = Future()
                # From here on, one caller that gives up cannot cancel it for the others.
                self._pending[name].set_running_or_notify_cancel()
            return self._pending[name]

    def _find(self, name: str) -> None:
        try:
            addresses = tuple(dict.fromkeys(self._lookup(name)))
        except (OSError, ValueError):
            addresses = ()
        with self._lock:
            if len(self._known) >= _MOST_NAMES:
                self._known.clear()
            if addresses:
                self._known[name] = (time.monotonic() + _KEPT_SECONDS, addresses)
            waiting = self._pending.pop(name)
        waiting.set_result(addresses)
