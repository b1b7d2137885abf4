"""The built-in agents: their rows, whether each can play now, and the Witness for each."""

from dataclasses import dataclass
from typing import Literal

from django.conf import settings

from agents.eliza import Eliza
from agents.eliza.script import load_script
from agents.models import Agent, AgentVersion
from agents.witness import Witness


@dataclass(frozen=True, slots=True)
class Standing:
    version_id: int
    slug: str
    name: str
    state: Literal["ready", "loading", "failed"]
    detail: str | None
    progress: float | None
    places: int
    weight: float


def sync_builtins() -> None:
    agent, _ = Agent.objects.get_or_create(slug="eliza", defaults={"name": "ELIZA"})
    config = {"script": load_script().digest}
    AgentVersion.objects.get_or_create(agent=agent, number=1, defaults={"kind": "eliza", "config": config})


def lineup() -> list[Standing]:
    places = max(1, round(200 * settings.RATE_FACTOR))
    versions = AgentVersion.objects.filter(agent__slug="eliza")
    return [Standing(v.pk, "eliza", "ELIZA", "ready", None, None, places, 1.0) for v in versions]


def witness_for(version_id: int) -> Witness:
    return Eliza()


def describe_builtins() -> list[str]:
    return ["ELIZA is ready to play."]
