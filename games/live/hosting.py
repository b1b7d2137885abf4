"""Keeps a writer running for each round whose lease this process holds."""

import asyncio
import logging
import math
from functools import partial

from django.db import Error

from games.live import leases, log, topics
from games.live.journal import Journal
from games.live.pacing import Habits
from games.live.writer import Writer
from games.rules.events import Finished
from turinggame.core import clock
from turinggame.core.db import Lane
from turinggame.core.hub import hub
from turinggame.core.secrets import new_id

logger = logging.getLogger(__name__)

_LOADED_AT_ONCE = 100

_lane = Lane("hosting")


class Hosting:
    def __init__(self) -> None:
        self.journal = Journal()
        self.habits = Habits()
        self._id = new_id()
        self._writers: dict[int, Writer] = {}
        self._renewed_at = -math.inf
        # Left for another process, which may be of a newer version.
        self._unreadable: set[int] = set()

    async def keep_up(self) -> None:
        """Takes on new and orphaned rounds. Less often, it renews the lease and checks what that covers."""
        await self._renew_if_due()
        claimed = await _lane(leases.claim, self._id, self._unreadable)
        await self._start(claimed)
        if claimed:
            hub.nudge(topics.HOSTING)

    async def hand_over(self) -> None:
        await self.journal.drain()
        for writer in list(self._writers.values()):
            writer.stop()
        await self.journal.drain()
        await _lane(leases.release, self._id)

    async def _renew_if_due(self) -> None:
        if abs(clock.now() - self._renewed_at) < leases.RENEW_SECONDS / 2:
            return
        await self._renew()
        held = await _lane(leases.held_by, self._id)
        for round_id in self._writers.keys() - held:
            self._writers[round_id].stop()
        await self._start(sorted(held - self._writers.keys()))

    async def _renew(self) -> None:
        now = clock.now()
        await _lane(leases.renew, self._id)
        self._renewed_at = now

    async def _start(self, round_ids: list[int]) -> None:
        for first in range(0, len(round_ids), _LOADED_AT_ONCE):
            if first:
                await self._renew()
            for table, events in await _lane(self._load, round_ids[first : first + _LOADED_AT_ONCE]):
                if table.round_id not in self._writers and not isinstance(events[-1], Finished):
                    forget = partial(self._forget, table.round_id)
                    self._writers[table.round_id] = Writer(table, events, self.journal, self.habits, forget)
                    self._writers[table.round_id].start()
                    await asyncio.sleep(0)

    def _load(self, round_ids: list[int]) -> list[log.Log]:
        try:
            return log.load_many(round_ids)
        except Error:
            raise
        except Exception:
            if len(round_ids) > 1:
                return [loaded for round_id in round_ids for loaded in self._load([round_id])]
            logger.exception("Round %s cannot be read", round_ids[0])
            self._unreadable.update(round_ids)
            leases.give_up(self._id, round_ids[0])
            return []

    def _forget(self, round_id: int) -> None:
        del self._writers[round_id]
