"""Sends messages between open sockets, and accounts for each one. The same code drives every server."""

import asyncio
import math
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle
from time import perf_counter
from typing import Any

from benchmarks.load.sockets import Failed, Socket

# A message is known by its text. Words, since screening may act on digits and no two texts may be equal.
_WORDS = (  # noqa: SIM905
    "rain tea garden train music winter bread river maybe today really little never yellow window friend "
    "morning paper summer kitchen walked singing before orange village quiet story coffee bicycle cloud "
    "table letter"
).split()
_WORDS_A_TEXT = 6
MAX_MESSAGES = 2_000_000
STALL_SECONDS = 60


@dataclass(slots=True, eq=False)
class Seat:
    """`to` is how this seat addresses its partner, where it has to."""

    socket: Socket
    partner: Socket
    to: str | None = None


@dataclass(slots=True, eq=False)
class Message:
    text: str
    seat: Seat
    due: float
    acknowledged: bool = False
    delivered_at: float = math.inf
    # What the partner calls the sender.
    sender: str = ""


class Traffic:
    def __init__(self) -> None:
        self.acknowledged: list[str] = []
        self.refusals = Counter[str]()
        self.duplicates = 0
        self._sent = 0
        self._by_id: dict[int, Message] = {}
        self._by_text: dict[str, Message] = {}
        self._unsettled = 0
        self._on_settled: Callable[[bool], None] | None = None

    def send(self, seat: Seat, due: float) -> Message:
        self._sent += 1
        self._unsettled += 1
        message = Message(text_for(self._sent), seat, due)
        self._by_id[self._sent] = self._by_text[message.text] = message
        frame = {"type": "say", "id": self._sent, "text": message.text}
        if seat.to:
            frame["to"] = seat.to
        seat.socket.send(frame)
        return message

    def on_frame(self, socket: Socket, frame: dict[str, Any]) -> None:
        kind = frame["type"]
        if kind == "message":
            message = self._by_text.get(frame["text"])
            if message and message.seat.partner is socket:
                self._deliver(message, frame["from"])
        elif kind == "ack" and (message := self._by_id.pop(frame["id"], None)):
            message.acknowledged = True
            self.acknowledged.append(message.text)
            if message.sender:
                self._settle(True)
        elif kind == "error":
            self.refusals[frame["code"]] += 1
            if self._by_id.pop(frame["id"], None):
                self._settle(False)

    async def saturate(self, seats: Sequence[Seat], in_flight: int, seconds: float) -> tuple[int, float]:
        """A closed loop. Gives the messages both acknowledged and delivered, and the time that they took.

        The time runs until the last is in, since a cut-off would short a server that works in batches.
        """
        turns, finished = cycle(seats), 0
        start = end = perf_counter()

        def send_another(succeeded: bool) -> None:
            nonlocal finished, end
            finished, end = finished + succeeded, perf_counter()
            if end < start + seconds and self._sent < MAX_MESSAGES:
                self.send(next(turns), 0.0)

        self._on_settled = send_another
        for _ in range(in_flight):
            self.send(next(turns), 0.0)
        if not await self.drain(seconds + STALL_SECONDS):
            raise Failed(f"{self._unsettled:,} messages were never both acknowledged and delivered")
        self._on_settled = None
        return finished, end - start

    async def pace(self, seats: Sequence[Seat], rate: float, seconds: float) -> list[Message]:
        """An open loop of Poisson arrivals. Each is timed from when it was due, so a stall hides nothing."""
        draw = random.Random(0)
        messages, due = [], perf_counter()
        for _ in range(max(1, round(rate * seconds))):
            due += draw.expovariate(rate)
            await asyncio.sleep(0)
            # The loop's timers round to a millisecond, and may be early.
            while (wait := due - perf_counter()) > 0:  # noqa: ASYNC110
                await asyncio.sleep(max(wait, 0.001))
            messages.append(self.send(draw.choice(seats), due))
        return messages

    async def drain(self, seconds: float) -> bool:
        deadline = perf_counter() + seconds
        while self._unsettled > 0 and perf_counter() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return self._unsettled <= 0

    def _deliver(self, message: Message, sender: str) -> None:
        if message.sender:
            self.duplicates += 1
            return
        message.delivered_at, message.sender = perf_counter(), sender
        if message.acknowledged:
            self._settle(True)

    def _settle(self, succeeded: bool) -> None:
        self._unsettled -= 1
        if self._on_settled:
            self._on_settled(succeeded)


def delay_ms(messages: Sequence[Message], fraction: float) -> float | None:
    return percentile_ms([message.delivered_at - message.due for message in messages], fraction)


def percentile_ms(seconds: Sequence[float], fraction: float) -> float | None:
    """By nearest rank. What never arrived took for ever, and gives None where it has that rank."""
    delay = sorted(seconds)[math.ceil(fraction * len(seconds)) - 1]
    return 1000 * delay if math.isfinite(delay) else None


def text_for(number: int) -> str:
    return " ".join([_WORDS[number >> 5 * place & 31] for place in range(_WORDS_A_TEXT)])
