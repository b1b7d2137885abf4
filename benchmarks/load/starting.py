"""How long a start takes: the second one, and a newcomer's first."""

import asyncio
import os
import subprocess
from contextlib import closing
from pathlib import Path
from time import perf_counter
from typing import Any

import httpx

from benchmarks.load.servers import api_of, call, guest, seat_of
from benchmarks.load.sockets import Failed, Socket
from tests.support.site import Process, Site, free_port

FRESH_CLONE_SECONDS = 900


def second_start_seconds(folder: Path) -> float:
    site = Site(folder)
    site.start().stop()
    start = perf_counter()
    with site:
        return perf_counter() - start


async def fresh_clone_seconds(project: Path, folder: Path) -> float:
    """Clones the last commit, types `./run` with pip's cache off, and plays practice to the reveal.

    As for a newcomer, the language model downloads meanwhile, unless TURINGGAME_OFFLINE is set.
    """
    clone, port = folder / "clone", free_port()
    env = os.environ | {"TURINGGAME_HOME": str(folder / "home"), "PIP_NO_CACHE_DIR": "1", "PYTHONPATH": ""}
    start = perf_counter()
    cloned = subprocess.run(  # noqa: ASYNC221
        ["git", "clone", "--quiet", project.as_uri(), clone], capture_output=True, text=True
    )
    if cloned.returncode:
        raise Failed(f"git could not clone {project}: {cloned.stderr.strip()}")
    with Process([clone / "run", "--port", str(port)], env, folder / "log") as run:
        async with asyncio.timeout(FRESH_CLONE_SECONDS), api_of(f"http://127.0.0.1:{port}") as api:
            while not await _is_healthy(api):
                if run.process.poll() is not None:
                    raise Failed(f"./run exited:\n{run.output}")
                await asyncio.sleep(0.25)
            await _practise(api)
        return perf_counter() - start


async def _is_healthy(api: httpx.AsyncClient) -> bool:
    try:
        return (await api.get(api.base_url.join("/healthz"))).status_code == 200
    except httpx.TransportError:
        return False


async def _practise(api: httpx.AsyncClient) -> None:
    token, revealed = await guest(api), asyncio.Event()
    ticket = await call(api, "POST", "tickets", token, {"format": "two_party", "practice": True})

    def play(socket: Socket, frame: dict[str, Any]) -> None:
        if frame["type"] == "started":
            socket.send({"type": "say", "id": 1, "text": "hello, how was your day?"})
        elif frame["type"] == "verdict_open":
            socket.send({"type": "verdict", "id": 2, "human": False, "confidence": 90})
        elif frame["type"] == "revealed":
            revealed.set()

    with closing(await Socket.open(*await seat_of(api, ticket, token), play)):
        await revealed.wait()
