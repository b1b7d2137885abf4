"""The traits in an owner's report."""

from turinggame.cli.agents.site import Json
from turinggame.cli.agents.terminal import Terminal

_PEOPLE = {"site": "people on this site", "training": "people in its training data"}


def show(out: Terminal, report: Json, site_url: str) -> None:
    media = [(medium, report[medium]) for medium in ("text", "voice") if report[medium]]
    if not media:
        out.say("Traits: not measured. They come once a round of that version has been judged.", "")
    for medium, traits in media:
        out.say(f"Traits in {medium}, version {traits['version']}: from 1 to 5, where 5 is most human", "")
        for rater in traits["raters"]:
            _show_rater(out, rater, report["fewest_people"])
        _show_mend(out, traits["mend"], site_url)
        if mismatch := traits["mismatch"]:
            _show_mismatch(out, mismatch, site_url)


def _show_rater(out: Terminal, rater: Json, fewest: int) -> None:
    numbers, people = [each["version"] for each in rater["rounds"]], _PEOPLE.get(rater["people"])
    out.say(f"Scored by {_name(rater)}. Each is a mean (95% interval, count).")
    rows = []
    for trait in (each for each in rater["traits"] if each["source"]):
        means = {each["version"]: each for each in trait["versions"]}
        figures = [*map(means.get, numbers), *([trait["people"]] if people else [])]
        rows.append([trait["name"], trait["source_name"], *map(_figure, figures)])
    out.table(
        ["TRAIT", "SOURCE", *(f"VERSION {n}" for n in numbers), *([people.upper()] if people else [])], rows
    )
    if unmeasured := [each["name"] for each in rater["traits"] if not each["source"]]:
        out.say(f"{', '.join(unmeasured)}: not measured.")
    if rater["people"] != "site":
        out.say(f"It has scores for fewer than {fewest} people who played here lately, too few to show.")
    out.say("")


def _show_mend(out: Terminal, mend: Json | None, site_url: str) -> None:
    if mend is None:
        out.say(
            "Mend first: not measured. No judge has weighed its traits, and there are too few people.", ""
        )
        return
    out.say(f"Mend first, by {_name(mend)}:{'' if mend['traits'] else ' no trait falls short.'}")
    for place, trait in enumerate(mend["traits"], 1):
        own, people = trait["agent"]["mean"], trait["people"]
        against = (
            f"against {people['mean']:.1f} for {_PEOPLE[mend['people']]}"
            if people
            else "too few people to compare"
        )
        noise = ", within noise" if trait["within_noise"] else ""
        out.say(
            f"{place}. {trait['name']} ({trait['source_name']}): {own:.1f}, {against}{noise}",
            f"   {trait['advice']}",
            *(_moment(each, site_url) for each in trait["moments"]),
        )
    out.say("")


def _show_mismatch(out: Terminal, mismatch: Json, site_url: str) -> None:
    found = {
        "found": f"found (turns: {mismatch['turns']}, rounds checked: {mismatch['rounds']})",
        "none_found": f"none found (rounds checked: {mismatch['rounds']})",
    }.get(mismatch["state"], "not measured")
    moments = (_moment(each, site_url) for each in mismatch["moments"])
    out.say(f"Words and voice that feel different: {found}.", *moments, mismatch["caution"], "")


def _name(rater: Json) -> str:
    return f"{rater['name']} {rater['judge_version']}".strip() if rater["judge"] else "players"


def _figure(figure: Json | None) -> str | None:
    if figure is None:
        return None
    interval = "" if figure["low"] is None else f"{figure['low']:.1f}-{figure['high']:.1f}, "
    return f"{figure['mean']:.1f} ({interval}n={figure['count']})"


def _moment(moment: Json, site_url: str) -> str:
    start, end, text = moment["start"], moment["end"], moment["text"]
    if moment["audio"]:
        caption = f' "{moment["caption"]}"' if moment["caption"] else ""
        shown = f"{site_url}{moment['audio']}#t={start},{end}{caption}"
    else:
        shown = f"{text[:start]}[[{text[start:end]}]]{text[end:]}"
    return f"   > {shown} ({moment['note']})" if moment["note"] else f"   > {shown}"
