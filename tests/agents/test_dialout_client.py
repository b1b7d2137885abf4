"""The client, against a stand-in for the site that can misbehave."""

import ast
import asyncio
import json
import sys
import threading
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import pytest
from websockets.asyncio.server import serve

from agents.dialout import client
from tests.support.endpoints import MockServer
from tests.support.site import free_port

TOKEN = "the-secret-token"
WELCOME = {"type": "welcome", "protocol": 1, "agent": {"name": "Bo\x1b[2J"}, "max_frame_bytes": 1024}


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(client, "_FIRST_PAUSE", 0.01)
    monkeypatch.setattr(client, "_GRACE_SECONDS", 0.01)


class StandIn:
    def __init__(self):
        self.port, self.welcome, self.statuses, self.headers = free_port(), WELCOME, [], {}
        self.url = f"http://127.0.0.1:{self.port}"
        self._sockets = asyncio.Queue()

    def listening(self):
        return serve(self._hold, "127.0.0.1", self.port, process_request=self._refuse)

    def _refuse(self, socket, request):
        if not self.statuses:
            return None
        refusal = socket.respond(self.statuses.pop(0), "away")
        refusal.headers.update(self.headers)
        return refusal

    async def _hold(self, socket):
        await socket.send(json.dumps(self.welcome))
        self._sockets.put_nowait(socket)
        await socket.wait_closed()

    async def connected(self):
        self.socket = await asyncio.wait_for(self._sockets.get(), 10)

    async def send(self, **frame):
        await self.socket.send(json.dumps(frame))

    async def offer(self, id, text="hi"):
        messages = [{"role": "user", "content": text}]
        await self.send(type="turn", id=id, conversation="c1", seed=7, messages=messages, seconds=25)

    async def hear(self):
        return json.loads(await asyncio.wait_for(self.socket.recv(), 10))

    async def ask(self, id, text="hi"):
        await self.offer(id, text)
        return await self.hear()


@asynccontextmanager
async def playing(reply):
    site = StandIn()
    async with site.listening():
        task = asyncio.create_task(client.serve(reply, site.url, TOKEN))
        try:
            await site.connected()
            yield site
            assert not task.done()
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)


async def awaited(messages):
    return "hi 7"


async def awaited_with(messages, round):
    return f"hi {round.seed}"


class Bot:
    async def __call__(self, messages, conversation):
        return f"hi {conversation.seed}"


@pytest.mark.parametrize(
    "reply",
    [
        lambda messages: messages[0]["content"] + " 7",
        lambda messages, round: f"hi {round.seed}",
        lambda messages, conversation=None: f"hi {conversation.seed}",
        lambda messages, *, conversation: f"hi {conversation.seed}",
        lambda messages, temperature=7: f"hi {temperature}",
        lambda messages: awaited(messages),
        awaited,
        partial(awaited_with),
        Bot(),
    ],
)
async def test_a_function_of_any_shape_answers(reply):
    async with playing(reply) as site:
        assert await site.ask("t1") == {"type": "reply", "id": "t1", "text": "hi 7", "tokens": 0}


async def test_a_plain_function_runs_for_all_conversations_at_once():
    everyone = threading.Barrier(60, timeout=10)

    def reply(messages, conversation):
        everyone.wait()
        conversation.tokens = 3
        return messages[0]["content"]

    async with playing(reply) as site:
        for number in range(60):
            await site.offer(f"t{number}", f"t{number}")
        frames = [await site.hear() for _ in range(60)]
    assert all((frame["text"], frame["tokens"]) == (frame["id"], 3) for frame in frames)


async def test_a_turn_is_computed_once_across_reconnects():
    calls, may_finish = [], asyncio.Event()

    async def reply(messages):
        calls.append(messages[0]["content"])
        if calls[-1] == "slow":
            await may_finish.wait()
        return "done"

    async with playing(reply) as site:
        await site.offer("t1", "slow")
        await site.ask("t2", "quick")
        # What a proxy says while the site behind it restarts.
        site.statuses = [502, 404, 403]
        await site.socket.close(1012)
        await site.connected()
        await site.offer("t1", "slow")
        assert (await site.ask("t2", "quick"))["id"] == "t2"
        may_finish.set()
        assert (await site.hear())["id"] == "t1"
    assert calls == ["slow", "quick"]


async def test_mistakes_in_reply_fail_one_turn_and_are_explained_without_the_token(capsys):
    def reply(messages):
        said = messages[0]["content"]
        if said == "raise":
            raise ValueError(f"sk-owners-key {TOKEN}")
        if said == "run out":
            next(iter([]))
        return {"none": None, "huge": "x" * 2000, "fine": "ok \ud83d"}[said]

    async with playing(reply) as site:
        failures = [
            (await site.ask("same", said))["message"] for said in ("raise", "run out", "none", "huge")
        ]
        assert (await site.ask("same", "fine"))["text"] == "ok "
    for failure, cause in zip(failures, ["ValueError", "Error", "returned None", "1 KiB"], strict=True):
        assert cause in failure and "sk-owners-key" not in failure
    printed = capsys.readouterr().err
    assert "Traceback" in printed and "ValueError: sk-owners-key" in printed and "returned None" in printed
    assert TOKEN not in printed and "\x1b" not in printed


async def test_a_cancelled_turn_stops_an_async_function():
    stopped = asyncio.Event()

    async def reply(messages):
        try:
            await asyncio.Event().wait()
        finally:
            stopped.set()

    async with playing(reply) as site:
        await site.send(type="from the future")
        await site.offer("t1")
        await site.send(type="cancel", id="t1")
        await asyncio.wait_for(stopped.wait(), 10)


async def test_it_waits_for_a_site_that_is_not_up_yet_and_says_so_once(capsys):
    site = StandIn()
    site.statuses = [503, 429]
    task = asyncio.create_task(client.serve(awaited, site.url, TOKEN))
    await asyncio.sleep(0.1)
    async with site.listening():
        await site.connected()
        await site.ask("t1")
        await site.socket.close(4003, "This agent has been retired.")
        with pytest.raises(client.Stopped, match="retired"):
            await task
    waiting, connected = capsys.readouterr().err.splitlines()
    assert "nothing is listening" in waiting and connected.startswith(f"Connected to {site.url} as Bo")


async def test_another_version_of_the_protocol_stops_it():
    site = StandIn()
    site.welcome = WELCOME | {"protocol": 2}
    async with site.listening():
        with pytest.raises(client.Stopped, match="version 1"):
            await client.serve(awaited, site.url, TOKEN)


async def test_the_token_follows_no_redirect():
    with MockServer() as elsewhere:
        site, target = StandIn(), elsewhere.origin.replace("http", "ws")
        site.statuses, site.headers = [302], {"Location": f"{target}/ws/v1/agent"}
        async with site.listening():
            with pytest.raises(client.Stopped, match=rf"redirects to {target}\."):
                await asyncio.wait_for(client.serve(awaited, site.url, TOKEN), 10)
    assert not elsewhere.requests


async def test_another_kind_of_server_stops_it():
    with MockServer() as server, pytest.raises(client.Stopped, match="no Turing Game site"):
        await asyncio.wait_for(client.serve(awaited, server.origin, TOKEN), 10)


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        ({"token": " "}, "no token"),
        ({"token": "a\nb"}, "Copy it again"),
        ({"url": TOKEN}, "site's address"),
        ({"url": "http://127.0.0.1:port"}, "site's address"),
        ({"reply": "hey"}, "function itself"),
        ({"reply": lambda: "hey"}, "must take"),
    ],
)
def test_a_mistake_in_the_call_exits_with_one_line(mistake, said):
    with pytest.raises(SystemExit, match=said) as stopped:
        client.run(**{"reply": awaited, "url": f"http://127.0.0.1:{free_port()}", "token": TOKEN} | mistake)
    assert TOKEN not in str(stopped.value)


async def test_run_in_a_notebook_points_to_serve():
    with pytest.raises(SystemExit, match="await serve"):
        client.run(awaited, StandIn().url, TOKEN)


def test_it_is_python_3_9_and_imports_only_websockets():
    tree = ast.parse(Path(client.__file__).read_text(), feature_version=(3, 9))
    modules = [node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    modules += [name.name for node in ast.walk(tree) if isinstance(node, ast.Import) for name in node.names]
    assert {module.partition(".")[0] for module in modules} - sys.stdlib_module_names == {"websockets"}
