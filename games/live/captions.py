"""Captions each turn of a round from its audio, whoever spoke it."""

import asyncio
import logging
import math
from collections.abc import Callable, Sequence
from contextlib import suppress

from django.conf import settings

from agents.voice import site
from agents.witness import WitnessError
from games.live import clips
from games.live.voice_witnesses import speech_awaited
from games.live.witnesses import until
from games.rules.commands import Caption, Command
from games.rules.events import Captioned, Event, Spoke
from games.rules.state import Setup
from turinggame.core import clock
from turinggame.core.chores import first_line
from turinggame.core.db import in_db
from turinggame.core.errors import Invalid
from turinggame.core.screening import screen

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 45
_RETRY_SECONDS = 3
# Every round queues at one transcriber, where a seat that sent turns in a burst would hold up the rest.
_AT_ONCE_A_SEAT = 2
# Twice what a quick speaker gets into a turn.
_MOST_CHARS = 900


def beat_of(turn_seconds: float) -> float:
    """A caption comes this long after its turn, or else at a multiple of that.

    How long the transcriber took must not show: it is busier in a round with a cascade, and may know an
    agent's clip already.
    """
    return (4 + turn_seconds / 5) * settings.TIME_SCALE


class Captioner:
    def __init__(self, setup: Setup, submit: Callable[[Command], None]) -> None:
        self._submit = submit
        self._has_nothing_to_hide = setup.is_labelled or bool(setup.format.messages)
        # Only labelled rounds start before the site's speech is ready.
        self._waits_for_speech = setup.is_labelled
        # A verdict waits on the last caption, and must not wait on a download.
        self._needs_speech_now = bool(setup.format.questions)
        self._queues = [asyncio.Semaphore(_AT_ONCE_A_SEAT) for _ in setup.agents]
        # Each turn's task, and what ends its wait for the beat
        self._pending: dict[str, tuple[asyncio.Task[None], asyncio.Event]] = {}

    def hear(self, events: Sequence[Event]) -> None:
        """Events that are stored: the next ones, or a whole log that is taken over."""
        captioned = {event.clip for event in events if isinstance(event, Captioned)}
        for event in events:
            if isinstance(event, Spoke) and event.clip not in captioned:
                hurried = asyncio.Event()
                self._pending[event.clip] = asyncio.create_task(self._caption(event, hurried)), hurried

    def hurry(self) -> None:
        """Nobody is guessing any more."""
        self._has_nothing_to_hide, self._waits_for_speech = True, False
        for _, hurried in self._pending.values():
            hurried.set()

    def stop(self) -> None:
        for task, _ in self._pending.values():
            task.cancel()

    async def _caption(self, turn: Spoke, hurried: asyncio.Event) -> None:
        text = ""
        while self._waits_for_speech and await speech_awaited():
            await clock.wait_for(hurried, clock.now() + _RETRY_SECONDS)
        if not (self._needs_speech_now and await speech_awaited()):
            with suppress(TimeoutError):
                async with until(clock.now() + PATIENCE_SECONDS), self._queues[turn.seat]:
                    text = _as_shown(await _words_of(turn.clip))
        if not self._has_nothing_to_hide:
            beat = beat_of(turn.seconds)
            beats = max(1, math.ceil((clock.now() - turn.at) / beat))
            await clock.wait_for(hurried, turn.at + beats * beat)
        del self._pending[turn.clip]
        self._submit(Caption(turn.seat, turn.clip, text))


async def _words_of(clip_id: str) -> str:
    """Tries until it is cancelled: after a restart the transcriber is still loading."""
    has_failed = False
    while True:
        try:
            clip = (await clips.load([clip_id])).get(clip_id)
            return await (await in_db(site.ears)).transcribe(clip) if clip else ""
        except Exception as error:
            if not has_failed:
                log.warning(
                    "A caption failed: %s", first_line(error), exc_info=not isinstance(error, WitnessError)
                )
            has_failed = True
        await clock.sleep_until(clock.now() + _RETRY_SECONDS)


def _as_shown(words: str) -> str:
    try:
        return screen(words[:_MOST_CHARS], _MOST_CHARS)
    except Invalid:
        return ""
