from random import Random

import pytest

from agents import roster
from games.bench import standing
from games.judging import backfills, tallies
from games.judging import tasks as item_tasks
from games.live import tasks
from games.recorded import drawing, sets
from judges import bench
from tests.games.judging.making import SAYS_MACHINE, StandIn
from tests.games.recorded.stocking import Judge
from tests.support.endpoints import MockServer
from tests.support.inside import FakeClock
from turinggame.accounts.models import User
from turinggame.core import clock


class Broker:
    """Holds what is queued until the test has it done. A real one runs in tests/faults."""

    def __init__(self, monkeypatch):
        self.queued = []
        for task in (tasks.give_ai_verdict, item_tasks.give_item_verdict):
            monkeypatch.setattr(task, "delay", lambda pk, task=task: self.queued.append((task, pk)))

    def sweep(self, after=0):
        clock.current.jump(after)
        backfills.feed()
        tasks.queue_due()
        item_tasks.queue_due()
        return self.queued

    def work(self, after=0):
        """Until nothing more is due."""
        clock.current.jump(after)
        while self.sweep():
            while self.queued:
                task, pk = self.queued.pop(0)
                task(pk)


@pytest.fixture
def broker(db, monkeypatch):
    monkeypatch.setattr(clock, "current", FakeClock())
    monkeypatch.setenv("TURINGGAME_OFFLINE", "1")
    monkeypatch.setattr(drawing, "random", Random(2))
    monkeypatch.setattr(sets, "_SETS_WITH_A_CHECK", 0)
    monkeypatch.setattr(standing, "_known", {})
    monkeypatch.setattr(tallies, "_REST_FACTOR", 0)
    monkeypatch.setattr(tallies, "_not_before", 0)
    roster.sync_builtins()
    return Broker(monkeypatch)


@pytest.fixture
def seated(broker, monkeypatch):
    """The built-in judges, as a list that the test may change."""
    judges = [StandIn()]
    monkeypatch.setattr(bench, "installed", lambda: judges)
    return judges


@pytest.fixture
def ai(seated):
    return seated[0]


@pytest.fixture
def operator(seated):
    return Judge(User.objects.create(name="op", is_operator=True))


@pytest.fixture
def model():
    with MockServer(lambda request: SAYS_MACHINE) as server:
        yield server
