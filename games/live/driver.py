"""Plays an agent's seat. It hears the frames that a person there would, and sends the same commands."""

import asyncio
from collections.abc import Callable
from random import Random

from django.conf import settings

from agents.witness import Conversation
from games.live.log import Table
from games.live.pacing import Habits, InTurn, LikeAPerson, Pace, Promptly
from games.live.witnesses import NoReply, next_message
from games.rules.commands import Command, ReportFailure, Say
from games.rules.events import Event, Started
from games.rules.projection import Frame, messages_in
from turinggame.core import clock
from turinggame.core.openers import OPENERS
from turinggame.core.transcript import Message, Transcript

# An agent is shown this many of the latest messages, so that a turn's cost does not grow with the round.
_MEMORY = 200


class Driver:
    def __init__(
        self,
        table: Table,
        seat: int,
        events: list[Event],
        frames: list[Frame],
        habits: Habits,
        submit: Callable[[Command], None],
    ) -> None:
        started, occupant = events[0], table.occupants[seat]
        assert isinstance(started, Started) and occupant.agent_id is not None
        self._seat, self._submit = seat, submit
        self._conversation_id, self._version_id = occupant.seat_id, occupant.agent_id
        seed = f"{table.seed} {seat}"
        self._seed = Random(f"persona {seed}").getrandbits(31)
        self._pace = _pace(table, habits, frames, seed)
        self._ends_at = started.ends_at
        self._stops_at = started.at + self._pace.stops_after(started.ends_at - started.at)
        # In the order that the agent took them in: what came while it typed follows its reply.
        self._messages = messages_in(frames)[-_MEMORY:]
        self._has_spoken = any(message.speaker == "B" for message in self._messages)
        self._unread: list[Message] = []
        if self._messages and self._messages[-1].speaker == "A":
            self._unread.append(self._messages.pop())
        self._heard = asyncio.Event()
        pause = None if self._messages else self._pace.opening(frames[0]["opens"])
        self._task = asyncio.create_task(self._play(pause))

    def hear(self, frames: list[Frame]) -> None:
        if heard := [message for message in messages_in(frames) if message.speaker == "A"]:
            self._unread += heard
            del self._unread[:-_MEMORY]
            self._heard.set()

    def stop(self) -> None:
        self._task.cancel()

    async def _play(self, pause: float | None) -> None:
        """`pause` is how long to wait before speaking unprompted."""
        while True:
            self._heard.clear()
            if not self._unread:
                await clock.wait_for(self._heard, self._ends_at if pause is None else clock.now() + pause)
            if self._is_done():
                return
            prompted = bool(self._unread)
            if prompted or pause is not None:
                is_first = not self._messages
                spoke = await self._take_turn()
                pause = self._pace.follow_up() if spoke and (prompted or is_first) else None

    def _is_done(self) -> bool:
        """Like a person, it cannot stop for a verdict before it has spoken."""
        return clock.now() >= (self._stops_at if self._has_spoken else self._ends_at)

    async def _take_turn(self) -> bool:
        """One reply to all that is unread, so that a backlog is never answered in a burst."""
        began = clock.now()
        if self._unread and (reading := self._pace.reading()):
            await clock.sleep_until(began + reading)
        prompt_chars = len(self._unread[-1].text) if self._unread else 0
        self._messages = [*self._messages, *self._unread][-_MEMORY:]
        self._unread = []
        conversation = Conversation(self._conversation_id, self._seed, Transcript(tuple(self._messages)))
        try:
            text = await next_message(self._version_id, conversation)
        except NoReply as failure:
            self._submit(ReportFailure(self._seat, failure.cause, failure.sentence))
            return False
        # A suggestion is clicked, not typed.
        await clock.sleep_until(began + self._pace.reply(1 if text in OPENERS else len(text), prompt_chars))
        if self._is_done():
            return False
        self._messages.append(Message("B", text))
        self._has_spoken = True
        self._submit(Say(self._seat, text))
        return True


def _pace(table: Table, habits: Habits, frames: list[Frame], seed: str) -> Pace:
    if table.setup.is_labelled:
        return Promptly()
    if table.setup.format.messages:
        return InTurn(settings.TIME_SCALE)
    return LikeAPerson(habits, frames[0]["role"], seed, len(frames), settings.TIME_SCALE)
