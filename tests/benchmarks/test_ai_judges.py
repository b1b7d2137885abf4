"""That the benchmark runs and counts truly. Nothing here depends on speed."""

import json
import subprocess
import sys

from tests.support.shared import PROJECT
from tests.support.site import site_env


def test_a_tiny_run_times_the_judges_that_need_no_download(tmp_path):
    command = [sys.executable, PROJECT / "benchmarks" / "ai_judges.py", "--chats", "3", "--rounds", "1"]
    run = subprocess.run([*command, "--json"], capture_output=True, text=True, env=site_env(tmp_path))
    assert run.returncode == 0, run.stdout + run.stderr
    figures = json.loads(run.stdout)
    assert [row["judge"] for row in figures["alone"]] == ["style", "traits", "ngram"]
    (text,) = figures["rounds"]
    assert 0 < text["first_p95"] <= text["all_p95"] and text["failed"] == 0
