"""That the benchmark runs and counts truly. Nothing here depends on speed."""

import json
import math
import shutil
import subprocess
import sys
from collections import Counter

import pytest

from benchmarks.load import report
from benchmarks.load.measuring import Size, measure
from benchmarks.load.servers import bare
from benchmarks.load.traffic import Message, delay_ms
from tests.support.shared import PROJECT

LIVE = [sys.executable, PROJECT / "benchmarks" / "live.py"]


def test_a_tiny_run_measures_all_three_servers():
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    size = ["--rounds", "3", "--rate", "20", "--seconds", "0.3", "--in-flight", "2"]
    command = [*LIVE, *size, "--only", "game", "textbook", "bare", "--json"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    results = json.loads(run.stdout)
    servers = results["servers"]
    assert {name: figures["misstored"] for name, figures in servers.items()} == {
        "game": 0,
        "textbook": 0,
        "bare": None,
    }
    for figures in servers.values():
        assert figures["best"]["messages_per_second"] > 0
        assert figures["acknowledged"] >= 5
    unjudged = [target["name"] for target in results["targets"] if target["met"] is None]
    assert unjudged == ["throughput over the textbook's", "p99 delivery", "memory a socket"]


async def test_a_server_that_acknowledges_and_keeps_nothing_is_caught(tmp_path, monkeypatch):
    async def nothing():
        return Counter()

    monkeypatch.setenv("PYTHONPATH", str(PROJECT))
    size = Size(rounds=2, rate=20, seconds=0.1, in_flight=[1])
    async with bare(tmp_path) as server:
        server.kill_and_read_back = nothing
        figures = await measure(server, size)
    assert figures.misstored == figures.acknowledged > 0
    text = report.as_text(report.Results(size, "here", {"game": figures}, second_start_s=5.1))
    assert "FAULT in game" in text
    assert "MISSED" in next(line for line in text.splitlines() if "second start" in line)


def test_undelivered_messages_count_as_the_slowest():
    def p99(lost):
        times = [1.002] * (100 - lost) + [math.inf] * lost
        return delay_ms([Message("", None, due=1.0, delivered_at=at) for at in times], 0.99)

    assert p99(lost=1) == pytest.approx(2)
    assert p99(lost=2) is None


def test_the_load_is_bounded():
    run = subprocess.run([*LIVE, "--seconds", "inf"], capture_output=True, text=True)
    assert run.returncode == 2
    assert "must be from" in run.stderr
