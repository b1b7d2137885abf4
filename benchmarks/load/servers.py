"""The three servers under test, each a process of its own on loopback."""

import asyncio
import socket
import sqlite3
import sys
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, closing
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

import httpx

from benchmarks.load.sockets import Failed, Socket
from tests.support.services import redis_server
from tests.support.site import Process, Site, eventually, free_port, site_env

# Enough to keep a server busy while it is set up, and few enough not to time out.
AT_ONCE = 4
T = TypeVar("T")


class Address(NamedTuple):
    url: str
    token: str = ""


class Server(Protocol):
    pids: list[int]
    # Whether the first of a round's two seats has to say whom its messages are for.
    needs_to: bool

    async def new_round(self) -> tuple[Address, Address]: ...

    async def kill_and_read_back(self) -> Counter[str] | None:
        """The texts that outlive `kill -9`, or None where the server stores nothing."""


class Game:
    """A round is a three-party invite: the judge and the human witness talk, and ELIZA is never addressed."""

    needs_to = True

    def __init__(self, site: Site, api: httpx.AsyncClient) -> None:
        self.pids = [site.process.pid]
        self._site, self._api = site, api
        self._judges: list[Address] = []

    async def new_round(self) -> tuple[Address, Address]:
        judge, witness = await guest(self._api), await guest(self._api)
        invite = {"format": "three_party", "invite": True, "agent": "eliza", "seconds": 1800}
        opened = await call(self._api, "POST", "tickets", judge, invite)
        joined = await call(self._api, "POST", "tickets", witness, {"invite": opened["invite"]})
        seats = await seat_of(self._api, opened, judge), await seat_of(self._api, joined, witness)
        self._judges.append(seats[0])
        return seats

    async def kill_and_read_back(self) -> Counter[str]:
        self._site.kill()
        self._site.start()
        logs = await each(self._judges, _replay)
        return Counter(text for log in logs for text in log)


class Relay:
    needs_to = False

    def __init__(self, process: Process, port: int, helpers: list[int], database: Path | None) -> None:
        self.pids = [process.process.pid, *helpers]
        self._process, self._database = process, database
        self._urls = (f"ws://127.0.0.1:{port}/rounds/{number}" for number in count())
        eventually(lambda: self._listens(port), 60, "the relay")

    async def new_round(self) -> tuple[Address, Address]:
        address = Address(next(self._urls))
        return address, address

    async def kill_and_read_back(self) -> Counter[str] | None:
        self._process.kill()
        if self._database is None:
            return None
        with closing(sqlite3.connect(self._database)) as database:
            return Counter(text for [text] in database.execute("SELECT text FROM relay_message"))

    def _listens(self, port: int) -> bool:
        if self._process.process.poll() is not None:
            raise Failed(f"the relay exited:\n{self._process.output}")
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0


@asynccontextmanager
async def game(folder: Path) -> AsyncIterator[Server]:
    with Site(folder, TURINGGAME_RATE_FACTOR=100_000) as site:
        async with api_of(site.url) as api:
            yield Game(site, api)


@asynccontextmanager
async def textbook(folder: Path) -> AsyncIterator[Server]:
    port, database = free_port(), folder / "relay.sqlite3"
    command = [sys.executable, "-m", "daphne", "-v", "0", "-b", "127.0.0.1", "-p", str(port)]
    with redis_server(folder) as redis:
        env = site_env(folder, RELAY_DATABASE=database, RELAY_REDIS=redis.url)
        with Process([*command, "benchmarks.load.textbook_relay:application"], env, folder / "log") as relay:
            yield Relay(relay, port, [redis.pid], database)


@asynccontextmanager
async def bare(folder: Path) -> AsyncIterator[Server]:
    port = free_port()
    command = [sys.executable, "-m", "benchmarks.load.bare_relay", str(port)]
    with Process(command, site_env(folder), folder / "log") as relay:
        yield Relay(relay, port, [], None)


SERVERS = {"game": game, "textbook": textbook, "bare": bare}


def api_of(url: str) -> httpx.AsyncClient:
    return httpx.AsyncClient(base_url=f"{url}/api/v1/", timeout=30, trust_env=False)


async def call(api: httpx.AsyncClient, method: str, path: str, token: str = "", body: Any = None) -> Any:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    response = await api.request(method, path, json=body, headers=headers)
    if not response.is_success:
        raise Failed(f"{method} {path} got {response.status_code}: {response.text[:200]}")
    return response.json()


async def guest(api: httpx.AsyncClient) -> str:
    return (await call(api, "POST", "guests", body={"consent": True}))["token"]


async def seat_of(api: httpx.AsyncClient, ticket: dict[str, Any], token: str) -> Address:
    pause = 0.0
    async with asyncio.timeout(30):
        while not ticket["round"]:
            await asyncio.sleep(pause)
            ticket, pause = await call(api, "GET", f"tickets/{ticket['id']}", token), 0.05
    return Address(f"ws://127.0.0.1:{api.base_url.port}/ws/v1/rounds/{ticket['round']}", token)


async def each(items: Iterable[Any], job: Callable[[Any], Awaitable[T]]) -> list[T]:
    """Does the job for each item, a few at once, and gives the results in no set order."""
    waiting, results = iter(items), []

    async def work() -> None:
        for item in waiting:
            results.append(await job(item))

    async with asyncio.TaskGroup() as group:
        for _ in range(AT_ONCE):
            group.create_task(work())
    return results


async def _replay(address: Address) -> list[str]:
    """A round's log from its start. The pong is sent after it."""
    texts, done = [], asyncio.Event()

    def collect(socket: Socket, frame: dict[str, Any]) -> None:
        if frame["type"] == "message":
            texts.append(frame["text"])
        elif frame["type"] == "started":
            socket.send({"type": "ping"})
        elif frame["type"] == "pong":
            done.set()

    with closing(await Socket.open(*address, collect)):
        await asyncio.wait_for(done.wait(), 30)
    return texts
