"""Finds the agent that someone means, by its slug or by its name."""

from turinggame.cli.agents.site import Json, Site
from turinggame.core.errors import Invalid, NotFound


def own_agent(site: Site, name: str) -> Json:
    if agent := among(site.get("agents")["agents"], name):
        return agent
    raise NotFound(f"You have no agent called {name!r}. `turinggame agents list` shows yours.")


def any_slug(site: Site, name: str) -> str:
    """A slug may also be that of an agent in neither list, which is for the site to judge."""
    own = site.get("agents")["agents"] if site.credentials() else []
    known = {agent["slug"]: agent for agent in [*site.get("directory")["agents"], *own]}
    if agent := among(list(known.values()), name):
        return agent["slug"]
    if name.isascii() and name.replace("-", "").replace("_", "").isalnum():
        return name
    raise NotFound(f"There is no agent called {name!r}. `turinggame agents directory` shows the public ones.")


def among(agents: list[Json], name: str) -> Json | None:
    for agent in agents:
        if agent["slug"] == name:
            return agent
    named = [agent for agent in agents if _folded(agent["name"]) == _folded(name)]
    named = [agent for agent in named if not _is_retired(agent)] or named
    if len(named) > 1:
        slugs = ", ".join(agent["slug"] for agent in named)
        raise Invalid(f"Several agents are called {name!r}. Name one by its slug: {slugs}.")
    return named[0] if named else None


def _folded(name: str) -> list[str]:
    return name.casefold().split()


def _is_retired(agent: Json) -> bool:
    return bool(agent.get("retired") or agent.get("state") == "retired")
