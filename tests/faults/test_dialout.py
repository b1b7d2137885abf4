"""Dial-out agents through restarts of each side, and across web processes."""

import re
import shutil
import subprocess
import venv
from pathlib import Path

import pytest
import websockets
from websockets.exceptions import ConnectionClosed

from tests.agents.dialing import Agent, Owner, Program
from tests.faults.patient import say_despite_faults
from tests.support.shared import PROJECT
from tests.support.site import Site, eventually

# Notes each call, and holds its reply until the file named by the message exists.
HELD = """
import pathlib, time
from turinggame_agent import run

def reply(messages, conversation):
    said = messages[-1]["content"]
    with open("calls", "a") as calls:
        calls.write(said + "\\n")
    while not pathlib.Path(said.split()[0]).exists():
        time.sleep(0.02)
    return "answer to " + said

run(reply)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("dial-out"), TURINGGAME_RATE_FACTOR=100) as site:
        yield site
    assert "Traceback" not in site.output


def clean_python(folder):
    """An environment with `websockets` and nothing else."""
    venv.create(folder, symlinks=True)
    shutil.copytree(Path(websockets.__file__).parent, next(folder.rglob("site-packages")) / "websockets")
    python = folder / "bin" / "python"
    assert subprocess.run([python, "-c", "import django"], env={}, capture_output=True).returncode == 1
    return python


def test_the_documented_example_plays_a_round_through_a_restart_of_each_side(site, tmp_path):
    agent = Agent(Owner(site.url))
    example = re.search(r"```python\n(.*?)```", (PROJECT / "docs" / "dial-out.md").read_text(), re.S)[1]
    assert len(example.splitlines()) < 15
    source = example.replace("http://127.0.0.1:8000", site.url).replace("TOKEN", agent.token)
    assert site.url in source
    answer = {"text": "haha not much, you?", "from": "partner"}

    with Program(tmp_path, site.url, source, clean_python(tmp_path / "environment")) as program:
        program.wait_until_connected()
        chair = agent.owner.practise(agent.slug, seconds=600)
        chair.say("what's up?")
        chair.expect("message", **answer)

        program.kill()
        chair.say("are you still there?")
        program.start()
        chair.expect("message", **answer)

        site.stop()
        site.start()
        say_despite_faults(chair, "what's new?")
        chair.expect("message", **answer)

        assert chair.judge(human=False)["agent"] == "Dialler"
    assert "notice" not in [frame["type"] for frame in chair.events]
    assert agent.token not in program.output and "Traceback" not in program.output


def test_ten_rounds_resume_after_either_side_is_killed_in_mid_turn(site, tmp_path):
    agent = Agent(Owner(site.url))
    agent.allow(rounds_at_once=10)
    calls = tmp_path / "calls"
    calls.touch()

    def ask_all(stage):
        texts = [f"{stage} {number}" for number in range(10)]
        for chair, text in zip(chairs, texts, strict=True):
            say_despite_faults(chair, text)
        eventually(lambda: set(texts) <= set(calls.read_text().splitlines()), what="ten turns at once")
        return texts

    def hear_all(stage, texts):
        (tmp_path / stage).touch()
        for chair, text in zip(chairs, texts, strict=True):
            chair.expect("message", text=f"answer to {text}")

    with Program(
        tmp_path, site.url, HELD, TURINGGAME_URL=site.url, TURINGGAME_AGENT_TOKEN=agent.token
    ) as program:
        program.wait_until_connected()
        chairs = [agent.owner.practise(agent.slug, seconds=600) for _ in range(10)]

        texts = ask_all("program")
        program.kill()
        program.start()
        hear_all("program", texts)

        texts = ask_all("site")
        site.kill()
        site.start()
        for chair in chairs:
            chair.reconnect()
        hear_all("site", texts)

    assert [calls.read_text().splitlines().count(text) for text in texts] == [1] * 10
    for number, chair in enumerate(chairs):
        chair.flush()
        assert chair.heard("partner") == [f"answer to program {number}", f"answer to site {number}"]


def test_the_socket_and_the_round_may_be_in_different_processes(cluster):
    here, there = cluster.sites
    agent = Agent(Owner(here.url))
    line = agent.dial(there.url)
    chair = agent.owner.practise(agent.slug, seconds=600)
    chair.say("can you hear me?")
    turn = line.expect("turn")

    # The reply is lost with Redis, and must come once Redis is back.
    cluster.redis.kill()
    line.send(type="reply", id=turn["id"], text="from over there")
    line.flush()
    cluster.redis.start()
    chair.expect("message", text="from over there")

    newer = agent.dial(here.url)
    with pytest.raises(ConnectionClosed, match="4001"):
        line.expect("nothing")
    chair.say("and now?")
    newer.send(type="reply", id=newer.expect("turn")["id"], text="from right here")
    chair.expect("message", text="from right here")
    assert agent.state == "ready"

    agent.owner.at(there.url).post(f"{agent.path}/token")
    with pytest.raises(ConnectionClosed, match="4002"):
        newer.expect("nothing")
