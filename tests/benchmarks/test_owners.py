"""That the benchmark runs and counts truly. Nothing here depends on speed."""

import json
import subprocess
import sys

import pytest

from benchmarks.load.replying import Turn, added_ms
from tests.support.shared import PROJECT


def test_a_tiny_run_gets_every_reply_in_each_trial():
    size = ["--rounds", "3", "--hanging", "2", "--pause", "0.01", "--seconds", "0.3", "--json"]
    run = subprocess.run(
        [sys.executable, PROJECT / "benchmarks" / "owners.py", *size], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    counts = {name: (trial["replies"], trial["lost"]) for name, trial in json.loads(run.stdout).items()}
    assert counts == {"endpoints": (3, 0), "hanging": (3, 0), "dial-out": (3, 0)}


def test_the_models_time_is_left_out_and_a_lost_reply_is_the_slowest():
    def p99(lost):
        answered = [Turn(sent_at=1, model_seconds=0.6, delivered_at=1.604)] * (100 - lost)
        return added_ms(answered + [Turn(sent_at=1)] * lost, 0.99)

    assert p99(lost=1) == pytest.approx(4)
    assert p99(lost=2) is None
