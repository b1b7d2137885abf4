"""Time, as seconds since the epoch. The live core reads it only here, so that tests can move it."""

import asyncio
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    def now(self) -> float:
        return time.time()

    def call_at(self, when: float, callback: Callable[[], object]) -> Timer:
        return asyncio.get_running_loop().call_later(max(0.0, when - self.now()), callback)


current = Clock()


def now() -> float:
    return current.now()


def call_at(when: float, callback: Callable[[], object]) -> Timer:
    return current.call_at(when, callback)


async def wait_for(event: asyncio.Event, until: float) -> bool:
    """Waits for the event or the time, clears the event, and says whether it came before that time."""
    timer = call_at(until, event.set)
    try:
        await event.wait()
    finally:
        timer.cancel()
    event.clear()
    return now() < until


async def sleep_until(when: float) -> None:
    await wait_for(asyncio.Event(), when)


def as_datetime(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def utcnow() -> datetime:
    return as_datetime(now())


def iso(seconds: float) -> str:
    """Always the same width, so that a frame's size says nothing."""
    whole, micros = divmod(round(seconds * 1e6), 1_000_000)
    return f"{_iso_second(whole)}.{micros // 1000:03}Z"


@lru_cache(maxsize=128)
def _iso_second(second: int) -> str:
    """Each message carries four times, all within seconds of now."""
    return as_datetime(second).isoformat().removesuffix("+00:00")
