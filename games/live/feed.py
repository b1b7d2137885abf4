"""One viewer's frames, once each and in order: from pushes where they follow on, and else from the log."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any

import orjson
from django.db import InterfaceError, OperationalError

from games.live import log, topics
from games.rules.projection import project
from turinggame.core import clock
from turinggame.core.db import in_db
from turinggame.core.hub import hub

# A frame's seq, type and text
_Numbered = tuple[int, str, str]

_open: set["Feed"] = set()


class Feed:
    def __init__(
        self, round_id: int, seat: int, after: int, post: Callable[[str], None], ended: Callable[[], None]
    ) -> None:
        self.round_id, self.seat, self._post, self._ended = round_id, seat, post, ended
        self.sent = after
        self.has_ended = False
        # How much of the log is accounted for, in the log's numbers and in the viewer's.
        self.length = self._known = 0
        self._is_behind = False
        self._reading: asyncio.Task[None] | None = None
        _open.add(self)

    def close(self) -> None:
        _open.discard(self)
        if self._reading:
            self._reading.cancel()

    def push(self, news: dict[str, Any]) -> None:
        frames = news["frames"]
        follows_on = frames[0][0] <= self._known + 1 if frames else news["after"] <= self.length
        if not follows_on:
            self.catch_up()
            return
        self._take(frames, news["length"])

    def catch_up(self) -> None:
        self._is_behind = True
        if self._reading is None:
            self._reading = asyncio.create_task(self._read_log())

    def _take(self, frames: Iterable[_Numbered], length: int) -> None:
        self.length = max(self.length, length)
        for seq, type, text in frames:
            self._known = max(self._known, seq)
            if type == "ended":
                self.has_ended = True
                self._ended()
            if seq > self.sent:
                self.sent = seq
                self._post(text)

    async def _read_log(self) -> None:
        try:
            while self._is_behind:
                self._is_behind = False
                try:
                    self._take(*await in_db(_read, self.round_id, self.seat))
                except (OperationalError, InterfaceError):
                    self._is_behind = True
                    await clock.sleep_until(clock.now() + 1)
        finally:
            self._reading = None


def numbered(frames: Iterable[dict[str, Any]]) -> list[_Numbered]:
    return [(frame["seq"], frame["type"], orjson.dumps(frame).decode()) for frame in frames]


def _read(round_id: int, seat: int) -> tuple[list[_Numbered], int]:
    table, events = log.load(round_id)
    return numbered(project(table.setup, seat, events)), len(events)


async def check_for_lost_pushes() -> None:
    """A lost push that was a round's latest leaves no gap to notice. Only one from elsewhere can be lost."""
    feeds = [
        feed for feed in _open if not (feed.has_ended or hub.is_heard_here(topics.writer(feed.round_id)))
    ]
    if not feeds:
        return
    lengths = await in_db(log.lengths, {feed.round_id for feed in feeds})
    for feed in feeds:
        if feed in _open and lengths.get(feed.round_id, 0) > feed.length:
            feed.catch_up()
