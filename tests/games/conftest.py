import asyncio

import pytest

from agents import roster
from agents.models import AgentVersion
from games.duels import tasks as duel_tasks
from games.leaderboard import tasks as board_tasks
from games.live import matchmaking, tasks, witnesses
from judges import bench
from judges.ngram.judge import NgramJudge
from tests.support.inside import Coin, Inside
from tests.support.players import Player
from turinggame import celery  # noqa: F401  The tasks must belong to the app before they are patched.


@pytest.fixture(autouse=True)
def _one_judge(monkeypatch):
    """It reads text, and needs no model. A test of other judges seats its own."""
    judges = (NgramJudge(),)
    monkeypatch.setattr(bench, "installed", lambda: judges)


@pytest.fixture
def queued_tasks(monkeypatch):
    """The ids of the AI verdicts that were queued. Real Celery workers run in tests/faults."""
    queued = []
    monkeypatch.setattr(tasks.give_ai_verdict, "delay", queued.append)
    monkeypatch.setattr(board_tasks.refit_boards, "apply_async", lambda **options: None)
    monkeypatch.setattr(duel_tasks.schedule_duels, "apply_async", lambda **options: None)
    return queued


@pytest.fixture
def site(transactional_db, monkeypatch, queued_tasks):
    monkeypatch.setenv("TURINGGAME_OFFLINE", "1")
    roster.sync_builtins()
    eliza = AgentVersion.objects.get(agent__slug="eliza").pk
    monkeypatch.setattr(witnesses, "_loaded", {eliza: roster.witness_for(eliza)})
    with Inside(monkeypatch) as inside:
        yield inside


@pytest.fixture
def ann(site):
    return Player(site.url)


@pytest.fixture
def ben(site):
    return Player(site.url)


@pytest.fixture
def toss(monkeypatch):
    """`toss(to_people=True)` seeds matchmaking, and says how its coin falls."""
    return lambda to_people, seed=1: monkeypatch.setattr(matchmaking, "random", Coin(to_people, seed))


class Puppet:
    """Plays in ELIZA's place. A line may be an exception to raise, or None to hang."""

    def __init__(self):
        self.lines = []
        self.asked = []

    async def reply(self, conversation):
        self.asked.append(conversation)
        line = self.lines.pop(0) if self.lines else f"reply number {len(self.asked)}"
        if line is None:
            await asyncio.Event().wait()
        if isinstance(line, Exception):
            raise line
        return line


@pytest.fixture
def puppet(site):
    puppet = Puppet()
    witnesses._loaded[AgentVersion.objects.get(agent__slug="eliza").pk] = puppet
    return puppet
