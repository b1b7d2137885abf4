"""Rounds against owners' agents whose model runs in this process, so that one clock times both ends."""

import asyncio
import math
import random
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from time import perf_counter
from typing import Any

import orjson

from benchmarks.load.servers import Address
from benchmarks.load.sockets import Socket
from benchmarks.load.traffic import percentile_ms, text_for

# Longer than the half second for which practice holds a reply back, so none of that delay is left.
MODEL_SECONDS = 0.6
_GRACE_SECONDS = 5
_PREFIX = "well "


@dataclass(slots=True)
class Turn:
    sent_at: float
    model_seconds: float = 0
    delivered_at: float = math.inf
    delivered: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def added_seconds(self) -> float:
        """From a player's send to the reply's arrival, less the time that the model had it."""
        return self.delivered_at - self.sent_at - self.model_seconds


class Model:
    """Answers each message with its own words, by which the reply is known."""

    def __init__(self) -> None:
        self.hanging = 0
        self._turns: dict[str, Turn] = {}
        self._numbers = count(1)

    async def reply(self, messages: list[dict[str, str]]) -> str:
        began, text = perf_counter(), messages[-1]["content"].rpartition("\n")[2]
        await asyncio.sleep(MODEL_SECONDS)
        self._turns[text].model_seconds = perf_counter() - began
        return _PREFIX + text

    @asynccontextmanager
    async def endpoint(self, hangs: bool = False) -> AsyncIterator[str]:
        """Gives its base URL."""
        server = await asyncio.start_server(self._hang if hangs else self._answer, "127.0.0.1", backlog=1024)
        try:
            yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        finally:
            server.close()

    async def sit(self, seat: Address) -> Socket:
        return await Socket.open(*seat, self._on_frame)

    def ask(self, socket: Socket) -> Turn:
        number = next(self._numbers)
        turn = self._turns[text_for(number)] = Turn(perf_counter())
        socket.send({"type": "say", "id": number, "text": text_for(number)})
        return turn

    async def chat(self, sockets: list[Socket], pause: float, seconds: float) -> list[Turn]:
        """Each player waits for the reply, and then for `pause` seconds on average."""
        draw, end = random.Random(0), perf_counter() + seconds
        turns: list[Turn] = []

        async def play(socket: Socket) -> None:
            while (wait := draw.expovariate(1 / pause)) < end - perf_counter():
                await asyncio.sleep(wait)
                turns.append(turn := self.ask(socket))
                try:
                    await asyncio.wait_for(turn.delivered.wait(), MODEL_SECONDS + _GRACE_SECONDS)
                except TimeoutError:
                    return

        await asyncio.gather(*map(play, sockets))
        return turns

    def _on_frame(self, socket: Socket, frame: dict[str, Any]) -> None:
        is_reply = frame["type"] == "message" and frame["from"] == "partner"
        if is_reply and (turn := self._turns.get(frame["text"].removeprefix(_PREFIX))):
            turn.delivered_at = perf_counter()
            turn.delivered.set()

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        request = await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        message = {"role": "assistant", "content": await self.reply(orjson.loads(request)["messages"])}
        choice = {"message": message, "finish_reason": "stop"}
        body = orjson.dumps({"choices": [choice], "usage": {"total_tokens": 200}})
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))
        writer.close()

    async def _hang(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.hanging += 1
        with suppress(ConnectionError):
            await reader.read()
        self.hanging -= 1
        writer.close()


async def until(check: Callable[[], object], seconds: float = 10) -> None:
    async with asyncio.timeout(seconds):
        while not check():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


def added_ms(turns: list[Turn], fraction: float) -> float | None:
    return percentile_ms([turn.added_seconds for turn in turns], fraction)
