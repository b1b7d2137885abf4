"""An operator's say on the versions that owners have entered."""

from argparse import Namespace

from turinggame.cli.agents.naming import among
from turinggame.cli.agents.site import Site
from turinggame.cli.agents.terminal import Terminal
from turinggame.core.errors import NotFound


def list_pending(site: Site, out: Terminal, args: Namespace) -> None:
    agents = site.get("approvals")["agents"]
    out.value(agents)
    columns = ("name", "slug", "owner", "kind", "model", "version", "description")
    if agents:
        out.table([name.upper() for name in columns], ([agent[name] for name in columns] for agent in agents))
    else:
        out.say("No agent is waiting for approval.")


def decide(site: Site, out: Terminal, args: Namespace) -> None:
    pending = [each for each in site.get("approvals")["agents"] if args.version in (None, each["version"])]
    if (agent := among(pending, args.agent)) is None:
        which = f"Version {args.version} of {args.agent!r}" if args.version else repr(args.agent)
        raise NotFound(f"{which} is not waiting for approval. `turinggame agents approvals` shows what is.")
    decision = {"version": agent["version"], "approved": args.approved}
    site.post(f"agents/{agent['slug']}/approval", **decision)
    out.value({"slug": agent["slug"], **decision})
    out.say(f"Version {agent['version']} of {agent['name']} is {'listed' if args.approved else 'refused'}.")
