"""A turn's way through a hub that loses messages, and its time limit."""

import asyncio
import json

import pytest

from agents.adapters.endpoint import Answer
from agents.dialout import socket, topics, witness
from agents.dialout.connections import Connection
from agents.dialout.witness import DialOutWitness
from agents.witness import Conversation, WitnessError
from turinggame.core.hub import hub
from turinggame.core.transcript import Message, Transcript

CONVERSATION = Conversation("c1", 5, Transcript((Message("A", "hi"),)))


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(witness, "ANSWER_SECONDS", 0.3)
    monkeypatch.setattr(witness, "_REPEAT_SECONDS", 0.01)


@pytest.fixture
async def program(monkeypatch):
    """The real socket with no database or network under it. Any query would fail these tests."""
    connection = Connection("id", 1, "digest", "slug", "Name")

    async def lane(function, *args):
        return connection if function.__name__ == "claim" else {}

    monkeypatch.setattr(socket, "_lane", lane)
    inbox, outbox = asyncio.Queue(), asyncio.Queue()
    scope = {"query_string": b"", "headers": [(b"authorization", b"Bearer token")]}
    serving = asyncio.create_task(socket.AgentSocket()(scope, inbox.get, outbox.put))
    inbox.put_nowait({"type": "websocket.connect"})

    class Program:
        async def hear(self):
            return json.loads((await asyncio.wait_for(outbox.get(), 5))["text"])

        def send(self, **frame):
            inbox.put_nowait({"type": "websocket.receive", "text": json.dumps(frame)})

    await outbox.get()
    await Program().hear()
    yield Program()
    inbox.put_nowait({"type": "websocket.disconnect"})
    await serving
    assert not [topic for topic in hub._listeners if topic.startswith("dialout")]


def lose(monkeypatch, **counts):
    deliver = hub._deliver

    def lossy(topic, message):
        if counts.get(message["type"], 0) > 0:
            counts[message["type"]] -= 1
        else:
            deliver(topic, message)

    monkeypatch.setattr(hub, "_deliver", lossy)
    return counts


async def test_with_no_socket_it_says_so():
    with pytest.raises(WitnessError, match="not connected"):
        await DialOutWitness(1).answer(CONVERSATION)
    assert not hub.is_heard_here(topics.arrivals(1))


async def test_a_slow_program_gets_the_turn_once_and_then_a_cancel(program):
    with pytest.raises(WitnessError, match="did not reply within"):
        await DialOutWitness(1).answer(CONVERSATION)
    assert [(await program.hear())["type"] for _ in range(2)] == ["turn", "cancel"]


async def test_lost_turns_and_lost_replies_are_sent_again(program, monkeypatch):
    monkeypatch.setattr(witness, "ANSWER_SECONDS", 5)
    left = lose(monkeypatch, turn=3, reply=3)
    asking = asyncio.create_task(DialOutWitness(1).answer(CONVERSATION))
    program.send(type="reply", id=(await program.hear())["id"], text="at last", tokens=7)
    assert (await asking, left) == (Answer("at last", tokens=7), {"turn": 0, "reply": 0})
    program.send(type="ping")
    assert (await program.hear())["type"] == "pong"


async def test_the_chore_cancels_a_turn_whose_round_fell_silent(program, monkeypatch):
    lose(monkeypatch, forget=1)
    with pytest.raises(WitnessError):
        await DialOutWitness(1).answer(CONVERSATION)
    await asyncio.sleep(0.1)
    await socket.keep_connected()
    assert [(await program.hear())["type"] for _ in range(2)] == ["turn", "cancel"]


async def test_hundreds_of_conversations_share_a_socket(program, monkeypatch):
    monkeypatch.setattr(witness, "ANSWER_SECONDS", 20)
    monkeypatch.setattr(witness, "_REPEAT_SECONDS", 1)
    ids = [f"c{number}" for number in range(600)]
    asking = asyncio.gather(*(DialOutWitness(1).answer(Conversation(id, 5, Transcript())) for id in ids))
    for turn in reversed([await program.hear() for _ in ids]):
        program.send(type="reply", id=turn["id"], text=turn["conversation"])
    assert [answer.text for answer in await asking] == ids
