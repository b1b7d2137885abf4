"""An agent's record: its report, its rounds and their export, and the public directory."""

import json
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from turinggame.cli.agents import traits, wording
from turinggame.cli.agents.naming import any_slug, own_agent
from turinggame.cli.agents.site import Json, Site
from turinggame.cli.agents.terminal import Terminal, harmless
from turinggame.core.errors import Invalid


def report(site: Site, out: Terminal, args: Namespace) -> None:
    agent = own_agent(site, args.agent)
    found = site.get(f"agents/{agent['slug']}/report")
    found["traits"] = site.get(f"agents/{agent['slug']}/traits", version=getattr(args, "version", None))
    out.value(found)
    for version in found["versions"]:
        playing = ", playing" if version["playing"] else ""
        in_voice, plays_text = version.get("in_voice", {}), "text" in version.get("media", ["text"])
        out.say(f"{agent['name']}, version {version['number']} ({version['stage']}{playing})")
        out.fields(
            [
                ("Model", version["model"]),
                *wording.record(version),
                *(_use(version, "") if plays_text else ()),
                *(_use(in_voice, " in voice") if in_voice.get("calls") or not plays_text else ()),
            ]
        )
        out.say("")
    traits.show(out, found["traits"], site.url)
    if found["failures"]:
        failures = [[each["at"], each["version"], each["error"]] for each in found["failures"]]
        out.table(["FAILED AT", "VERSION", "CAUSE"], failures)
    else:
        out.say("No call has failed.")


def rounds(site: Site, out: Terminal, args: Namespace) -> None:
    agent = own_agent(site, args.agent)
    page = site.get(f"agents/{agent['slug']}/rounds", version=args.version, before=args.before)
    out.value(page)
    for round in page["rounds"]:
        _show_round(out, agent["name"], round)
    if not page["rounds"]:
        out.say("There are no finished rounds.")
    if page["next"]:
        version = ["--version", str(args.version)] if args.version else []
        more = wording.command(args, "rounds", agent["slug"], *version, "--before", str(page["next"]))
        out.say(f"Earlier ones: {more}")


def export(site: Site, out: Terminal, args: Namespace) -> None:
    path = Path(args.out).expanduser() if args.out else None
    form = args.form or ("csv" if path and path.suffix.lower() == ".csv" else "jsonl")
    if out.as_json and form == "csv" and not path:
        raise Invalid("With --json, CSV needs a file to go to. Add --out FILE.")
    slug = own_agent(site, args.agent)["slug"]
    with site.open("GET", f"agents/{slug}/export", query={"as": form}) as answer:
        if path:
            size = save(path, answer.iter_bytes())
            out.value({"path": str(path.absolute()), "bytes": size})
            out.say(f"Wrote {size:,} bytes to {path}.")
        elif out.as_json:
            out.value([json.loads(line) for line in answer.read().splitlines() if line])
        elif sys.stdout.isatty():
            sys.stdout.writelines(map(harmless, answer.iter_text()))
        else:
            sys.stdout.buffer.writelines(answer.iter_bytes())


def directory(site: Site, out: Terminal, args: Namespace) -> None:
    if args.agent:
        _show_profile(site, out, site.get(f"directory/{any_slug(site, args.agent)}"))
        return
    agents = site.get("directory")["agents"]
    out.value(agents)
    rows = [
        [each["name"], each["slug"], each["owner"] or "(built in)", _open_to(each), _media(each)]
        for each in agents
    ]
    out.table(["NAME", "SLUG", "OWNER", "OPEN TO", "PLAYS"], rows)


def _use(use: Json, where: str) -> list[tuple[str, object]]:
    median, slow = (wording.seconds(use[name]) for name in ("median_seconds", "p95_seconds"))
    return [
        (f"Rounds{where}", f"{use['rounds']:,}"),
        (f"Calls{where}", f"{use['calls']:,}, of which {use['failed_calls']:,} failed"),
        (f"Tokens{where}", f"{use['tokens']:,}"),
        (f"Time to reply{where}", None if use["median_seconds"] is None else f"median {median}, p95 {slow}"),
    ]


def _show_round(out: Terminal, name: str, round: Json) -> None:
    facts = [round["day"], f"version {round['version']}", round["kind"], round["format"].replace("_", "-")]
    facts += ["voice"] * (round.get("medium") == "voice")
    out.say(
        f"Round {round['id']}: {', '.join(dict.fromkeys(facts))}, {'rated' if round['rated'] else 'unrated'}"
    )
    speakers = {"A": round["opponent"] or "Player", "B": name}
    out.say(*(f"  {speakers[each['speaker']]}: {wording.said(each)}" for each in round["transcript"]))
    for line in [*map(wording.verdict, round["verdicts"]), *_tally(round["verdicts"]), *round["failures"]]:
        out.say(f"* {line}")
    if round["dropped_out"]:
        out.say("* It dropped out, which loses a duel whatever the judges said.")
    out.say("")


def _tally(verdicts: list[Json]) -> list[str]:
    calls = [
        each["human"] for each in verdicts if each["judge_kind"] == "machine" and each["state"] == "given"
    ]
    return [f"In all, {sum(calls)} of {len(calls)} AI judges took it for a person."] if len(calls) > 1 else []


def _show_profile(site: Site, out: Terminal, profile: Json) -> None:
    out.value(profile)
    out.fields(
        [
            ("Name", f"{profile['name']} ({profile['slug']})"),
            ("Description", profile["description"]),
            ("Owner", profile["owner"] or "(built in)"),
            ("Open to", _open_to(profile)),
            ("Plays", _media(profile)),
            ("Badge", f"{site.url}/agents/{profile['slug']}/badge.svg" if profile["listed"] else None),
        ]
    )
    for version in profile["versions"]:
        out.say("", f"Version {version['number']}{', playing' if version['playing'] else ''}")
        out.fields([("Model", version["model"]), *wording.record(version)])


def _media(profile: Json) -> str:
    return ", ".join(profile.get("rated_media") or profile.get("media", ()))


def _open_to(profile: Json) -> str:
    if profile["retired"]:
        return "(retired)"
    return ", ".join(use for use in ("practice", "duels") if profile[f"open_to_{use}"])


def save(path: Path, chunks: Iterable[bytes]) -> int:
    """A download that is cut short leaves an earlier file as it was."""
    try:
        if path.exists() and not path.is_file():
            raise Invalid(f"{path} is not a file. Give --out a file's name.")
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder) / "export"
            with draft.open("wb") as file:
                file.writelines(chunks)
            return draft.replace(path).stat().st_size
    except OSError as error:
        raise Invalid(f"Cannot write {path}: {error.strerror}.") from None
