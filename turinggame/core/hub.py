"""Carries messages between the parts of the site, by topic.

Listeners in this process are called directly, in constant time. In scaled mode a bridge takes each message
to the other processes too. A message is a hint and may be lost: the database is the record.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

from channels.layers import get_channel_layer
from django.conf import settings

if TYPE_CHECKING:
    from turinggame.core.redis_layer import Bridge

log = logging.getLogger(__name__)

# A message is made of what JSON could hold, and listeners must not change it.
Listener = Callable[[Any], None]


class Hub:
    def __init__(self) -> None:
        self._listeners: dict[str, dict[Listener, None]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._bridge: Bridge | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._loop = asyncio.get_running_loop()
        if settings.SCALED:
            self._bridge = get_channel_layer().bridge(self._deliver)
        try:
            yield
        finally:
            bridge, self._bridge, self._loop = self._bridge, None, None
            if bridge:
                await bridge.close()

    # On the event loop

    def subscribe(self, topic: str, listener: Listener) -> None:
        if self._bridge and topic not in self._listeners:
            self._bridge.follow(topic, True)
        self._listeners.setdefault(topic, {})[listener] = None

    def unsubscribe(self, topic: str, listener: Listener) -> None:
        listeners = self._listeners.get(topic, {})
        listeners.pop(listener, None)
        if not listeners and self._listeners.pop(topic, None) is not None and self._bridge:
            self._bridge.follow(topic, False)

    def is_heard_here(self, topic: str) -> bool:
        return topic in self._listeners

    def publish(self, topic: str, message: Any) -> None:
        """To every listener, in any process."""
        if self._bridge:
            self._bridge.post(topic, message)
        self._deliver(topic, message)

    def send(self, topic: str, message: Any) -> None:
        """To a topic's only listener, which spares Redis where it is in this process."""
        if topic in self._listeners:
            self._deliver(topic, message)
        elif self._bridge:
            self._bridge.post(topic, message)

    def _deliver(self, topic: str, message: Any) -> None:
        for listener in tuple(self._listeners.get(topic, ())):
            try:
                listener(message)
            except Exception:
                log.exception("A listener failed")

    # From any thread

    def notify(self, topic: str, message: Any) -> None:
        """`publish`, from a view or a worker."""
        if self._loop:
            self._soon(self.publish, topic, message)
        elif settings.SCALED:
            get_channel_layer().post_blocking(topic, message)

    def nudge(self, chore: str) -> None:
        """Wakes a chore of this process."""
        self._soon(self._deliver, chore, None)

    def _soon(self, call: Callable[[str, Any], None], topic: str, message: Any) -> None:
        if loop := self._loop:
            # The loop may close between the check and the call.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(call, topic, message)


hub = Hub()
