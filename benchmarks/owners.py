"""Measures what the site adds to a reply from an owner's agent, through the public API, on loopback.

Each player is in a practice round, and sends a message a while after each reply. The added time runs from
that send to the reply's arrival, less the time that the model had it. So it covers storing both messages,
the cap on tokens, the call, cleaning and screening. Three trials share one embedded server:

  endpoints   agents behind OpenAI-compatible endpoints, ten rounds each
  hanging     the same, while other agents' endpoints hold a call each and never answer
  dial-out    one program with the shipped client, and all the rounds on its socket

Exits 1 if a trial failed or lost a reply. A missed target is only reported.
"""

import argparse
import asyncio
import gc
import json
import math
import sys
import tempfile
from contextlib import AsyncExitStack, closing
from dataclasses import asdict, dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import httpx
import psutil
import uvloop

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from agents.dialout.client import serve
from benchmarks.load import running
from benchmarks.load.measuring import say
from benchmarks.load.replying import Model, added_ms, until
from benchmarks.load.report import table
from benchmarks.load.servers import api_of, call, each, seat_of
from benchmarks.load.sockets import Failed, Socket
from tests.support.site import Site

FULL_ROUNDS, FULL_HANGING, TARGET_MS = 200, 50, 50
ROUNDS_AN_ENDPOINT = 10
CAPS = {"rounds_at_once": 500, "rounds_a_day": 10**6, "tokens_a_day": 10**9}


@dataclass(frozen=True)
class Trial:
    replies: int
    lost: int
    p50_ms: float | None
    p99_ms: float | None
    server_cores: float


class Owner:
    def __init__(self, api: httpx.AsyncClient, token: str, model: Model, stack: AsyncExitStack) -> None:
        self._api, self._token, self._model, self._stack = api, token, model, stack

    async def register(self, **settings: Any) -> dict[str, Any]:
        return await call(self._api, "POST", "agents", self._token, {"name": "Load", "caps": CAPS} | settings)

    async def endpoints(self, count: int, hangs: bool = False) -> list[str]:
        urls = [await self._stack.enter_async_context(self._model.endpoint(hangs)) for _ in range(count)]
        agents = [
            await self.register(kind="openai", base_url=url, model="m", api_key="k" * 40) for url in urls
        ]
        return [agent["slug"] for agent in agents]

    async def dial_out(self, url: str) -> str:
        agent = await self.register(kind="dial_out")
        self._stack.callback(asyncio.create_task(serve(self._model.reply, url, agent["token"])).cancel)
        async with asyncio.timeout(30):
            while agent["state"] != "ready":
                await asyncio.sleep(0.1)
                agent = await call(self._api, "GET", f"agents/{agent['slug']}", self._token)
        return agent["slug"]

    async def practise(self, slugs: list[str], rounds: int) -> list[Socket]:
        say(f"opening {rounds:,} rounds")
        return await each(islice(cycle(slugs), rounds), self._sit)

    async def _sit(self, slug: str) -> Socket:
        terms = {"format": "two_party", "agent": slug, "seconds": 1800}
        ticket = await call(self._api, "POST", "tickets", self._token, terms)
        socket = await self._model.sit(await seat_of(self._api, ticket, self._token))
        return self._stack.enter_context(closing(socket))


async def measure(site: Site, args: argparse.Namespace) -> dict[str, Trial]:
    model, server, trials = Model(), psutil.Process(site.process.pid), {}

    async def run(name: str, sockets: list[Socket]) -> None:
        say(f"{name}: chatting for {args.seconds:g} s")
        server.cpu_percent()
        if not (turns := await model.chat(sockets, args.pause, args.seconds)):
            raise Failed("no message was due. Give more --seconds or a shorter --pause")
        lost = sum(not turn.delivered.is_set() for turn in turns)
        p50, p99 = added_ms(turns, 0.5), added_ms(turns, 0.99)
        trials[name] = Trial(len(turns), lost, p50, p99, server.cpu_percent() / 100)

    async with api_of(site.url) as api, AsyncExitStack() as stack:
        account = {"username": "owner", "password": "only for this run", "consent": True}
        owner = Owner(api, (await call(api, "POST", "accounts", body=account))["token"], model, stack)
        working = await owner.endpoints(math.ceil(args.rounds / ROUNDS_AN_ENDPOINT))
        sockets = await owner.practise(working, args.rounds)
        await run("endpoints", sockets)

        for socket in await owner.practise(await owner.endpoints(args.hanging, hangs=True), args.hanging):
            model.ask(socket)
        await until(lambda: model.hanging == args.hanging)
        await run("hanging", sockets)
        if model.hanging != args.hanging:
            raise Failed(f"only {model.hanging} of {args.hanging} calls hung throughout")

        await run("dial-out", await owner.practise([await owner.dial_out(site.url)], args.rounds))
    return trials


def as_text(trials: dict[str, Trial], args: argparse.Namespace) -> str:
    def verdict(trial: Trial) -> str:
        if args.rounds < FULL_ROUNDS or args.hanging < FULL_HANGING:
            return "not judged at this size"
        return "met" if trial.p99_ms is not None and trial.p99_ms < TARGET_MS else "MISSED"

    rows = [["trial", "replies", "lost", "p50 ms", "p99 ms", "server's cores", f"p99 under {TARGET_MS} ms"]]
    for name, trial in trials.items():
        times = ["lost" if ms is None else f"{ms:.1f}" for ms in (trial.p50_ms, trial.p99_ms)]
        rows.append(
            [name, f"{trial.replies:,}", f"{trial.lost}", *times, f"{trial.server_cores:.2f}", verdict(trial)]
        )
    return f"{running.machine()}; {args.rounds} rounds, {args.hanging} hanging endpoints\n\n{table(rows)}"


def main() -> int:
    args = _parser().parse_args()
    running.allow_open_files(4 * (args.rounds + args.hanging) + 1000)
    running.isolate_environment()
    # A collection in the load generator would pass for the server's delay.
    gc.disable()
    settings = {"TURINGGAME_RATE_FACTOR": 1000, "TURINGGAME_ALLOW_PRIVATE_ENDPOINTS": 1}
    with tempfile.TemporaryDirectory(prefix="turinggame-owners-", dir=args.folder) as folder:
        trials = {}
        try:
            with Site(Path(folder), TURINGGAME_DUELS_A_DAY=0, **settings) as site:
                trials = uvloop.run(measure(site, args))
        except* (Failed, AssertionError, OSError, httpx.HTTPError) as errors:
            print(f"FAULT: {running.describe(errors.exceptions[0], Path(folder))}", file=sys.stderr)
    if trials and args.json:
        print(json.dumps({name: asdict(trial) for name, trial in trials.items()}))
    elif trials:
        print(as_text(trials, args))
    return 1 if not trials or any(trial.lost for trial in trials.values()) else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add, within = parser.add_argument, running.within
    add("--rounds", type=within(int, 1, 500), default=FULL_ROUNDS, help="default %(default)s")
    add("--hanging", type=within(int, 1, 500), default=FULL_HANGING, help="default %(default)s")
    add("--pause", type=within(float, 0.01, 60), default=3, help="mean seconds after a reply; default 3")
    # The site gives up on a hanging call after 25 s.
    add("--seconds", type=within(float, 0.1, 20), default=20, help="of each trial; default 20")
    add("--folder", type=running.folder_named, help="where the database goes; the disk's speed counts")
    add("--json", action="store_true", help="print JSON")
    return parser


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
