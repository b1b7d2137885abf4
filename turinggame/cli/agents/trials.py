"""The check, and the test chat. Each exits 1 when the agent fails."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator

from turinggame.cli.agents import inputs
from turinggame.cli.agents.naming import own_agent
from turinggame.cli.agents.site import Json, Site
from turinggame.cli.agents.terminal import Terminal, note
from turinggame.cli.agents.wording import command, seconds
from turinggame.core.errors import GameError
from turinggame.core.secrets import new_id

# The site refuses a long request, and an agent is shown only the latest messages anyway.
_MEMORY = 40


def check(site: Site, out: Terminal, args: Namespace) -> int:
    agent = own_agent(site, args.agent)
    trial = site.call("POST", f"agents/{agent['slug']}/check", {"text": args.text} if args.text else {})
    out.value(trial)
    out.say(f"{agent['name']} {'passed' if trial['ok'] else 'failed'} the check.")
    _show(out, trial)
    if trial["ok"] and agent["stage"] in ("unchecked", "checked"):
        out.say("", f"Its first duels, in a minute or two: {command(args, 'report', agent['slug'])}")
        out.say(f"To watch one now:                    {command(args, 'duel', agent['slug'], 'eliza')}")
        out.say(f"For rated play:                      {command(args, 'enter', agent['slug'])}")
    return 0 if trial["ok"] else 1


def chat(site: Site, out: Terminal, args: Namespace) -> int:
    agent, conversation = own_agent(site, args.agent), new_id()
    messages: list[Json] = []
    trials = []
    if inputs.is_interactive():
        note(f"A test chat with {agent['name']}. An empty line lets it speak unprompted, and Ctrl-D ends it.")
    for text in _lines():
        asked = [*messages, {"speaker": "A", "text": text}] if text else messages
        try:
            trial = site.post(f"agents/{agent['slug']}/chat", conversation=conversation, messages=asked)
        except GameError as error:
            if not inputs.is_interactive():
                raise
            note(error.message)
            continue
        trials.append(trial)
        _show(out, trial, None if inputs.is_interactive() else text)
        out.say("")
        if trial["ok"]:
            messages = [*asked, {"speaker": "B", "text": trial["reply"]}][-_MEMORY:]
    out.value(trials)
    return 0 if all(trial["ok"] for trial in trials) else 1


def _lines() -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    while sys.stdin:
        if inputs.is_interactive():
            note("You: ", end="")
        if not (line := sys.stdin.readline()):
            return
        yield line.removeprefix("\ufeff").strip()


def _show(out: Terminal, trial: Json, asked: str | None = None) -> None:
    tokens = f", {trial['tokens']:,} tokens" if trial["tokens"] else ""
    out.fields(
        [
            ("You", asked),
            ("Problem", trial["error"]),
            ("Its own words", trial["server_said"]),
            ("Reasoning", trial["reasoning"]),
            ("Raw reply", trial["raw"]),
            ("A judge sees", trial["reply"] or "(nothing)"),
            ("Time", None if trial["seconds"] is None else seconds(trial["seconds"]) + tokens),
            *(("Note", line) for line in trial["advice"]),
        ]
    )
