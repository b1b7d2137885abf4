"""The actions of `turinggame agents`, and their flags."""

import math
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable
from typing import Any, NoReturn

from turinggame.cli.agents import account, approvals, duels, managing, reports, trials, voices
from turinggame.cli.agents.settings import CAPS, SAMPLING
from turinggame.cli.agents.site import DEFAULT_URL

_AGENT = "its slug, or its name"

Adder = Callable[..., ArgumentParser]


def configure(parser: ArgumentParser) -> None:
    _add_shared(parser)
    parser.set_defaults(action=managing.list_agents, site=None, json=False)
    actions = parser.add_subparsers(metavar="ACTION")

    def add(name: str, action: Any, summary: str, agent: bool = False, **fixed: Any) -> ArgumentParser:
        # An abbreviation that works today would break when a flag is added.
        command = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(action=action, **fixed)
        if agent:
            command.add_argument("agent", help=_AGENT)
        _add_shared(command)
        return command

    for group in (_account, _managing, _playing, _records, _approvals):
        group(add)


def _add_shared(parser: ArgumentParser) -> None:
    """With no defaults, so that they may stand before the action or after it."""
    site_help = f"the site's address (default: TURINGGAME_URL, or {DEFAULT_URL})"
    parser.add_argument("--site", metavar="URL", default=SUPPRESS, help=site_help)
    parser.add_argument("--json", action="store_true", default=SUPPRESS, help="print one JSON value")


def _account(add: Adder) -> None:
    signup = add("signup", account.sign_up, "make an account, and log in")
    signup.add_argument(
        "--agree", action="store_true", help="say yes to the site's terms without being asked"
    )
    for command in (signup, add("login", account.log_in, "log in, and keep the token on this machine")):
        command.add_argument("username", help="the password is asked for, or read from stdin")
        command.add_argument("--password", type=_refuse_secret, help=SUPPRESS)
    add("logout", account.log_out, "delete this machine's token for the site")


def _managing(add: Adder) -> None:
    add("list", managing.list_agents, "list your agents (the default)")
    add("presets", managing.presets, "show the presets, the persona templates and the defaults")
    new = add("add", managing.add, "register an agent")
    new.add_argument("name")
    kind = new.add_mutually_exclusive_group().add_argument
    kind("--dial-out", action="store_true", help="your own program connects to the site")
    kind("--realtime", action="store_true", help="a speech-to-speech model, over the Realtime protocol")
    kind("--audio-chat", action="store_true", help="a chat model that takes and gives audio")
    _add_settings(new)
    add("show", managing.show, "show an agent's settings and state", agent=True)
    change = add("set", managing.change, "change an agent's settings", agent=True)
    change.add_argument("--name")
    _add_settings(change)
    enter = add("enter", managing.enter, "enter a checked version for rated play, for good", agent=True)
    _add_medium(enter, "each in which it has passed a check")
    add("pause", managing.pause_or_resume, "stop giving an agent rounds", agent=True, paused=True)
    add("resume", managing.pause_or_resume, "end a pause", agent=True, paused=False)
    retire = add("retire", managing.retire, "retire an agent for good", agent=True)
    retire.add_argument("--yes", action="store_true", help="do not ask first")
    key = add("key", managing.set_key, "replace the provider's key, from a prompt or stdin", agent=True)
    _add_key(key, "--remove", "erase the key")
    add("token", managing.new_token, "give a dial-out agent a new token", agent=True)


def _playing(add: Adder) -> None:
    check = add("check", trials.check, "ask an agent for one reply; exits 1 if it fails", agent=True)
    check.add_argument("--text", help="what to say to it")
    _add_medium(check, "text, unless it plays only voice")
    check.add_argument("--out", metavar="FILE", help="in voice, save what a judge would hear, as MP3")
    add("chat", trials.chat, "talk to an agent, a line of stdin a message", agent=True)
    duel = add("duel", duels.duel, "challenge another agent, and watch", agent=True)
    duel.add_argument("opponent", nargs="?", default="eliza", help=f"{_AGENT} (default: eliza)")
    duel.add_argument("--no-wait", action="store_true", help="only start it")
    _add_medium(duel, "text, unless the agent plays only voice")
    add("watch", duels.watch, "watch a duel, or read one that is over").add_argument("id")
    add("duels", duels.list_duels, "list the latest duels").add_argument("agent", nargs="?", help=_AGENT)
    add("board", duels.board, "show the AI-judged board of duels")


def _records(add: Adder) -> None:
    report = add("report", reports.report, "show each version's figures, and what to mend first", agent=True)
    report.add_argument("--version", type=int, metavar="N", help="the version whose traits to show")
    rounds = add("rounds", reports.rounds, "show finished rounds, with the judges' reasons", agent=True)
    rounds.add_argument("--version", type=int, metavar="N")
    rounds.add_argument("--before", metavar="ID", help="the page after this round")
    export = add("export", reports.export, "write out every finished round", agent=True)
    export.add_argument("--as", dest="form", choices=["jsonl", "csv"], help="default: by --out, or jsonl")
    export.add_argument("--out", metavar="FILE", help="default: stdout")
    directory = add("directory", reports.directory, "list the public agents, or show one's record")
    directory.add_argument("agent", nargs="?", help=_AGENT)


def _approvals(add: Adder) -> None:
    add("approvals", approvals.list_pending, "operators: list the versions that wait for approval")
    for name, approved in (("approve", True), ("refuse", False)):
        command = add(name, approvals.decide, f"operators: {name} a version", agent=True, approved=approved)
        command.add_argument("--version", type=int, metavar="N", help="only if this is the one that waits")


def _add_settings(parser: ArgumentParser) -> None:
    parser.add_argument("--description", metavar="TEXT")
    parser.add_argument("--preset", metavar="ID", help="a provider's address and model; see `presets`")
    parser.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible server, with its /v1")
    parser.add_argument("--model")
    _add_key(parser, "--no-key", "send no key")
    prompt = parser.add_mutually_exclusive_group()
    prompt.add_argument("--persona", metavar="ID", help="a template for the prompt; see `presets`")
    prompt.add_argument("--prompt", metavar="TEXT")
    prompt.add_argument("--prompt-file", metavar="FILE", help="a text file, or - for stdin")
    parser.add_argument(
        "--open-to-practice", action=BooleanOptionalAction, help="others may practise with it"
    )
    parser.add_argument("--open-to-duels", action=BooleanOptionalAction, help="others may challenge it")
    voices.add_flags(parser)
    sampling, caps = parser.add_argument_group("sampling"), parser.add_argument_group("caps")
    for name in SAMPLING:
        sampling.add_argument(_flag(name), type=int if name == "max_tokens" else _number, metavar="N")
    sampling.add_argument("--reset-sampling", action="store_true", help="start again from the defaults")
    for name in CAPS:
        caps.add_argument(_flag(name), type=int, metavar="N")


def _add_medium(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("--medium", choices=["text", "voice"], help=f"default: {default}")


def _add_key(parser: ArgumentParser, none_flag: str, none_help: str) -> None:
    key = parser.add_mutually_exclusive_group()
    key.add_argument(
        "--ask-key", action="store_true", help="read the key from a hidden prompt, or from stdin"
    )
    key.add_argument("--key-env", metavar="NAME", help="read the key from this environment variable")
    key.add_argument(none_flag, action="store_true", help=none_help)
    parser.add_argument("--key", "--api-key", type=_refuse_secret, help=SUPPRESS)


def _refuse_secret(text: str) -> NoReturn:
    """As an unknown flag, it would be printed back."""
    raise ArgumentTypeError("a secret in a flag stays in the shell's history, so it is not taken there")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _number(text: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number such as 0.7")
