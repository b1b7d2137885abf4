"""The dial-out protocol, spoken on a bare socket to the real server."""

import json
import signal
import sqlite3
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.agents.dialing import Agent, Owner, Program
from tests.support.site import Site, eventually

ECHO = "from turinggame_agent import run\nrun(lambda messages: 'you said ' + messages[-1]['content'])"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("dial-out")) as site:
        yield site
    assert "Traceback" not in site.output


@pytest.fixture(scope="module")
def owner(site):
    return Owner(site.url)


@pytest.fixture
def agent(owner):
    agent = Agent(owner)
    yield agent
    owner.http.delete(agent.path)


def closing_of(line):
    with pytest.raises(ConnectionClosed) as closed:
        line.expect("nothing")
    return closed.value.rcvd.code


def refusal(site, authorization, query=""):
    headers = {"Authorization": authorization} if authorization else {}
    address = f"ws://127.0.0.1:{site.port}/ws/v1/agent{query}"
    with pytest.raises(InvalidStatus) as refused, connect(address, additional_headers=headers, proxy=None):
        pass
    return refused.value.response.status_code, json.loads(refused.value.response.body)["error"]["code"]


def program(agent, folder):
    return Program(folder, agent.url, ECHO, TURINGGAME_URL=agent.url, TURINGGAME_AGENT_TOKEN=agent.token)


def test_an_agent_is_ready_while_it_is_connected(agent):
    assert agent.state == "offline"
    line = agent.dial(query="?protocol=1")
    assert (line.welcome["protocol"], line.welcome["agent"]) == (1, {"slug": agent.slug, "name": "Dialler"})
    assert agent.state == "ready"
    line.close()
    eventually(lambda: agent.state == "offline", 3)


def test_the_handshake_takes_only_an_agents_token_and_a_known_version(site, owner, agent):
    for authorization in (None, "Bearer", "Bearer nonsense", f"Bearer {owner.token}", f"Basic {agent.token}"):
        assert refusal(site, authorization) == (403, "bad_token")
    line = agent.dial()
    assert refusal(site, f"Bearer {agent.token}", "?protocol=2") == (400, "unsupported_protocol")
    assert line.flush() and agent.state == "ready"


def test_a_turn_holds_the_whole_conversation_and_nothing_about_the_player(owner, agent):
    line, chair = agent.dial(), owner.practise(agent.slug)
    chair.say("first")
    first = line.expect("turn")
    line.send(type="reply", id=first["id"], text="<think>hmm</think>one")
    chair.expect("message", text="one")
    chair.say("second")
    second = line.expect("turn")
    assert set(second) == {"type", "id", "conversation", "seed", "messages", "seconds"}
    assert second["messages"] == [
        {"role": "user", "content": "first"},
        {"role": "assistant", "content": "one"},
        {"role": "user", "content": "second"},
    ]
    assert (second["conversation"], second["seed"]) == (first["conversation"], first["seed"])
    assert second["id"] != first["id"] and 20 < second["seconds"] <= 25
    assert chair.round_id not in "".join(line.texts) and owner.get("me")["name"] not in "".join(line.texts)
    chair.do("leave")
    line.expect("cancel", id=second["id"])
    line.send(type="reply", id=second["id"], text="late")
    line.expect("error", id=second["id"], code="unknown_turn")


def test_a_turn_waits_through_a_reconnect_and_keeps_its_id(agent):
    line, checking = agent.dial(), agent.start_check()
    turn = line.expect("turn")
    line.close()
    line = agent.dial()
    assert line.expect("turn")["id"] == turn["id"]
    line.send(type="reply", id=turn["id"], text="back again \ud83d")
    assert checking.result()["reply"] == "back again"
    line.flush()
    assert [frame["type"] for frame in line.frames] == ["welcome", "turn", "pong"]


def test_a_programs_own_words_for_a_failure_are_kept_apart(agent):
    line, checking = agent.dial(), agent.start_check()
    line.send(type="failure", id=line.expect("turn")["id"], message="out of memory")
    trial = checking.result()
    assert (trial["error"], trial["server_said"]) == (
        "The agent's program reported a failure.",
        "out of memory",
    )


def test_malformed_frames_are_refused_and_cost_no_turn(agent):
    line, checking = agent.dial(), agent.start_check()
    turn = line.expect("turn")
    for frame in [
        "{",
        "[]",
        b"\x00",
        "{}",
        '{"type": []}',
        '{"type": "reply"}',
        '{"type": "reply", "id": {}}',
    ]:
        line.socket.send(frame)
        line.expect("error", code="malformed")
    line.send(type="reply", id=turn["id"], text=f"<think>{'so ' * 60_000}</think>still here")
    assert checking.result()["reply"] == "still here"


@pytest.mark.parametrize(
    ("fields", "code", "cause"),
    [
        ({"text": None}, "malformed", "must be a string"),
        ({"text": "hi", "tokens": -1}, "malformed", "whole number"),
        ({"text": "x" * 300_000}, "too_large", "256 KiB"),
    ],
    ids=["null", "tokens", "huge"],
)
def test_an_unusable_reply_fails_its_turn_at_once(agent, fields, code, cause):
    line, checking = agent.dial(), agent.start_check()
    turn = line.expect("turn")
    line.send(type="reply", id=turn["id"], **fields)
    line.expect("error", id=turn["id"], code=code)
    assert cause in checking.result(10)["error"]


def test_the_tokens_that_a_program_reports_count_towards_its_cap(agent):
    agent.allow(tokens_a_day=100)
    line, checking = agent.dial(), agent.start_check()
    line.send(type="reply", id=line.expect("turn")["id"], text="hi", tokens=5000)
    assert checking.result(10)["tokens"] == agent.owner.get(agent.path)["today"]["tokens"] == 5000
    assert (agent.state, "daily cap" in agent.check()["error"]) == ("spent", True)


def test_the_rate_limit_spares_the_answer_to_a_waiting_turn(agent):
    line, checking = agent.dial(), agent.start_check()
    turn = line.expect("turn")
    for _ in range(1500):
        line.send(type="ping")
    line.send(type="reply", id=turn["id"], text="through")
    assert checking.result()["reply"] == "through"
    line.until(lambda frame: frame.get("code") == "too_fast")


def test_another_agent_cannot_answer_a_turn(owner, agent):
    line, other, checking = agent.dial(), Agent(owner).dial(), agent.start_check()
    turn = line.expect("turn")
    other.send(type="reply", id=turn["id"], text="theirs")
    other.expect("error", code="unknown_turn")
    line.send(type="reply", id=turn["id"], text="mine")
    assert checking.result()["reply"] == "mine"


def test_the_newest_connection_takes_over_the_waiting_turns(agent):
    old, checking = agent.dial(), agent.start_check()
    turn = old.expect("turn")
    new = agent.dial()
    assert closing_of(old) == 4001
    new.send(type="reply", id=new.expect("turn", id=turn["id"])["id"], text="new here")
    assert (checking.result()["reply"], agent.state) == ("new here", "ready")


def test_rotating_and_retiring_close_the_socket_and_end_the_token(site, owner, agent):
    line, old_token = agent.dial(), agent.token
    agent.token = owner.post(f"{agent.path}/token")["token"]
    assert closing_of(line) == 4002
    assert refusal(site, f"Bearer {old_token}") == (403, "bad_token")
    line = agent.dial()
    owner.http.delete(agent.path)
    assert closing_of(line) == 4003
    assert refusal(site, f"Bearer {agent.token}") == (403, "bad_token")


def test_the_chore_keeps_one_socket_marked_and_closes_one_whose_push_was_lost(site, owner, agent):
    kept = Agent(owner)
    lines = agent.dial(), kept.dial()
    assert all(line.flush() for line in lines)
    of = "WHERE agent_id = (SELECT id FROM agents_agent WHERE slug = ?)"
    with closing(sqlite3.connect(site.home / "turinggame.sqlite3")) as database, database:
        database.execute(f"UPDATE agents_registration SET token_digest = 'another' {of}", [agent.slug])
        database.execute(f"UPDATE agents_registration SET connected_until = '2000-01-01' {of}", [kept.slug])
    assert closing_of(lines[0]) == 4002
    eventually(lambda: kept.state == "ready", 10)


def test_the_client_stops_with_one_line_when_it_is_replaced(agent, tmp_path):
    with program(agent, tmp_path / "old") as old:
        old.wait_until_connected()
        with program(agent, tmp_path / "new") as new:
            assert old.process.wait(20) == 1
            assert old.output.splitlines()[1:] == [
                "Another program has connected with this agent's token, and plays in its place."
            ]
            assert agent.check("hi")["reply"] == "you said hi"
            new.process.send_signal(signal.SIGINT)
            assert (new.process.wait(5), new.output.splitlines()[1:]) == (0, ["Stopped."])


@pytest.mark.parametrize(
    ("mistake", "said"),
    [("token", "No agent has this token"), ("path", "HTTP 404"), ("https", "No secure connection")],
)
def test_the_client_exits_with_one_line_on_a_mistake(agent, tmp_path, mistake, said):
    url = {"path": f"{agent.url}/agents", "https": agent.url.replace("http", "https")}.get(mistake, agent.url)
    token = "not-the-token" if mistake == "token" else agent.token
    source = f"from turinggame_agent import run\nrun(str, url={url!r}, token={token!r})"
    with Program(tmp_path, agent.url, source) as mistaken:
        assert mistaken.process.wait(20) == 1
    assert said in mistaken.output and mistaken.output.count("\n") == 1 and token not in mistaken.output
