import os
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from games.bench.chamber import Chamber, Died
from tests.support.site import eventually


def test_a_chamber_answers_beside_a_slow_call_and_outlives_its_process(monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "turinggame.settings")
    chamber = Chamber(niceness=1, idle_seconds=60)
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(chamber.call, "time.sleep", 600)
        first = chamber.call("os.getpid")
        assert first != os.getpid()
        assert chamber.call("builtins.print", "Not an answer.") is None
        with pytest.raises(Died):
            chamber.call("math.sqrt", -1)
        assert chamber.call("os.getpid") == first
        with pytest.raises(Died):
            chamber.call("os._exit", 1)
        assert isinstance(slow.exception(30), Died)
    second = chamber.call("os.getpid")
    assert second != first
    chamber.close_if_idle()
    eventually(lambda: not psutil.pid_exists(second), what="the process to end")
