"""Finds the version row for the way that an agent plays now, and adds one when that has changed."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction

from agents.models import Agent, AgentVersion


@dataclass(frozen=True, slots=True)
class Identity:
    slug: str
    name: str
    kind: str
    # All that decides how it plays. Never a secret.
    config: dict[str, Any]

    def describes(self, version: AgentVersion) -> bool:
        return (version.agent.slug, version.kind, version.config) == (self.slug, self.kind, self.config)


def versions_of(identities: list[Identity]) -> list[AgentVersion]:
    """One query, unless one is new. Going back to an earlier setup goes back to its version and record."""
    slugs = [identity.slug for identity in identities]
    known = list(AgentVersion.objects.filter(agent__slug__in=slugs).select_related("agent"))
    return [next(filter(identity.describes, known), None) or _add(identity) for identity in identities]


@transaction.atomic
def _add(identity: Identity) -> AgentVersion:
    # The lock on the agent makes processes that start together take turns.
    agents = Agent.objects.select_for_update()
    agent, _ = agents.get_or_create(slug=identity.slug, defaults={"name": identity.name})
    known = list(agent.versions.all())
    return next(filter(identity.describes, known), None) or agent.versions.create(
        number=max((version.number for version in known), default=0) + 1,
        kind=identity.kind,
        config=identity.config,
    )
