"""Work that a web process repeats on its event loop."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any

from django.db import InterfaceError, OperationalError

from turinggame.core import clock
from turinggame.core.db import Lane
from turinggame.core.hub import hub

log = logging.getLogger(__name__)

# For work that may wait on the broker, and that no player is waiting for this instant.
in_background = Lane("chores")

_spawned: set[asyncio.Task[None]] = set()


class Chore:
    """Runs at once, then every so often, and sooner when its name is nudged. It never overlaps itself."""

    def __init__(self, name: str, seconds: float, work: Callable[[], Awaitable[object]]) -> None:
        self._name, self._seconds, self._work = name, seconds, work
        self._nudged = asyncio.Event()
        self._failing = False

    async def run(self) -> None:
        hub.subscribe(self._name, self._on_nudge)
        try:
            while True:
                await self._try()
                await clock.wait_for(self._nudged, clock.now() + self._seconds)
        finally:
            hub.unsubscribe(self._name, self._on_nudge)

    def _on_nudge(self, message: Any) -> None:
        self._nudged.set()

    async def _try(self) -> None:
        """One line for an outage, however long it lasts."""
        was_failing, self._failing = self._failing, True
        try:
            await self._work()
        except (OperationalError, InterfaceError) as error:
            if not was_failing:
                log.warning("%s waits for the database: %s", self._name, first_line(error))
        except Exception:
            if not was_failing:
                log.exception("%s failed, and will be tried again", self._name)
        else:
            self._failing = False


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def spawn(work: Coroutine[Any, Any, None]) -> None:
    """For work that nobody waits for. The loop alone would hold its task too weakly to keep it alive."""
    task = asyncio.create_task(work)
    _spawned.add(task)
    task.add_done_callback(_spawned.discard)


async def cancel(tasks: Iterable[asyncio.Task[Any]]) -> None:
    tasks = list(tasks)
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
