import os
import subprocess
import time
from pathlib import Path

import pytest

from tests.support.shared import PROJECT
from turinggame.core.child import run_in_child


def note_priority():
    Path(os.environ["NOTE"]).write_text(str(os.nice(0)))


def hang():
    time.sleep(600)


@pytest.fixture(autouse=True)
def _importable(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(PROJECT))


def test_a_child_runs_at_low_priority(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTE", str(tmp_path / "note"))
    run_in_child(f"{__name__}:note_priority", 120)
    assert int((tmp_path / "note").read_text()) == min(19, os.nice(0) + 10)


def test_a_child_that_runs_too_long_is_stopped():
    with pytest.raises(subprocess.TimeoutExpired):
        run_in_child(f"{__name__}:hang", 0.5)


def test_a_child_that_fails_says_so():
    with pytest.raises(subprocess.CalledProcessError):
        run_in_child(f"{__name__}:missing", 120)
