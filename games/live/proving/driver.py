"""Plays the questioner's seat: asks, waits, nudges once, and calls for the verdict."""

import asyncio
from collections.abc import Callable

from django.conf import settings

from games.live.log import Table
from games.live.proving import voice
from games.live.proving.talk import Posed, Talk
from games.rules.commands import Ask, Command, Finish
from games.rules.projection import Frame
from judges.questioning import questioner
from judges.questioning.questioner import Line
from turinggame.core import clock

# Lets an afterthought join its answer.
BEAT_SECONDS = 0.8
ANSWER_SECONDS = 120
# Before the time for an answer is up.
NUDGE_SECONDS = 60
# After this it goes on without the words.
CAPTION_SECONDS = 8


class QuestionerSeat:
    def __init__(
        self, table: Table, seat: int, frames: list[Frame], submit: Callable[[Command], None]
    ) -> None:
        self._table, self._seat, self._submit = table, seat, submit
        self._talk, self._heard = Talk(), asyncio.Event()
        self._speaks = table.setup.is_spoken
        self.hear(frames)
        self._task = asyncio.create_task(self._play())

    def hear(self, frames: list[Frame]) -> None:
        for frame in frames:
            self._talk.hear(frame)
        self._heard.set()

    def stop(self) -> None:
        self._task.cancel()

    async def _play(self) -> None:
        while True:
            if question := self._talk.open:
                await self._await_answer(question)
            if self._talk.exchanges:
                await self._take_in()
            line = questioner.next_line(self._table.seed, self._talk.exchanges)
            if line is None:
                self._submit(Finish(self._seat))
                return
            clip, seconds = await self._voiced(line)
            answer_by = clock.now() + seconds + ANSWER_SECONDS * settings.TIME_SCALE
            await self._ask(Ask(self._seat, line.text, line.number, answer_by, clip, seconds))

    async def _await_answer(self, question: Posed) -> None:
        """If none comes, the rules end the round."""
        nudge_at = question.answer_by - NUDGE_SECONDS * settings.TIME_SCALE
        if not question.is_nudged and nudge_at > clock.now():
            await self._until(lambda: bool(question.answers), nudge_at)
            if not question.answers:
                # As text, since a voice could cut across a turn that is being spoken.
                line = questioner.nudge(self._table.seed, question.line.number)
                self._submit(Ask(self._seat, line.text, line.number, question.answer_by, is_nudge=True))
        await self._until(lambda: bool(question.answers))

    async def _take_in(self) -> None:
        await clock.sleep_until(clock.now() + BEAT_SECONDS * settings.TIME_SCALE)
        if self._table.setup.has_captions and await voice.is_ready():
            await self._until(lambda: not self._talk.awaits_caption, clock.now() + CAPTION_SECONDS)

    async def _voiced(self, line: Line) -> tuple[str | None, float]:
        if not self._speaks:
            return None, 0.0
        too_slow_at = clock.now() + voice.PATIENCE_SECONDS
        voiced = await voice.spoken(self._table, self._seat, line.text)
        # Or an overloaded voice would hold up every question.
        self._speaks = clock.now() < too_slow_at
        return voiced

    async def _ask(self, ask: Ask) -> None:
        before = len(self._talk.exchanges)
        self._submit(ask)
        await self._until(lambda: len(self._talk.exchanges) > before)

    async def _until(self, is_so: Callable[[], bool], at_most: float | None = None) -> None:
        while not is_so():
            self._heard.clear()
            if at_most is None:
                await self._heard.wait()
            elif not await clock.wait_for(self._heard, at_most):
                return
