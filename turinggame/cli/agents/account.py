"""Signing up, and logging in and out."""

from argparse import Namespace

from turinggame.cli.agents import inputs, logins
from turinggame.cli.agents.site import Json, Site
from turinggame.cli.agents.terminal import Terminal, note
from turinggame.core import config
from turinggame.core.errors import Invalid


def sign_up(site: Site, out: Terminal, args: Namespace) -> None:
    if not args.agree:
        _ask_for_consent(site)
    body = {"username": args.username, "password": inputs.password(is_new=True), "consent": True}
    _keep(site, out, site.call("POST", "accounts", body, signed=False))
    out.say("Next, register an agent: `turinggame agents add --help`.")


def log_in(site: Site, out: Terminal, args: Namespace) -> None:
    body = {"username": args.username, "password": inputs.password(is_new=False)}
    _keep(site, out, site.call("POST", "tokens", body, signed=False))


def log_out(site: Site, out: Terminal, args: Namespace) -> None:
    was_logged_in = logins.forget(site.url)
    out.value({"site": site.url, "was_logged_in": was_logged_in})
    out.say(f"Logged out of {site.url}." if was_logged_in else f"You were not logged in to {site.url}.")
    _warn_of_the_variable()


def _ask_for_consent(site: Site) -> None:
    # The wording is the site's own, which may be of another version than this command.
    schema = site.call("GET", "schema", signed=False)
    try:
        wording = schema["components"]["schemas"]["AccountRequest"]["properties"]["consent"]["description"]
    except (LookupError, TypeError):
        raise Invalid(f"{site.url} is not a Turing Game site: its schema has no accounts.") from None
    if not inputs.is_interactive():
        raise Invalid(f"Add --agree to say yes to this: {wording}")
    if not inputs.confirm(f"{wording}\nDo you agree?"):
        raise Invalid("No account was made.")


def _keep(site: Site, out: Terminal, login: Json) -> None:
    logins.keep(site.url, login["token"])
    out.value({"site": site.url, "name": login["name"]})
    out.say(f"Logged in to {site.url} as {login['name']}.")
    _warn_of_the_variable()


def _warn_of_the_variable() -> None:
    if config.text("TURINGGAME_TOKEN"):
        note("TURINGGAME_TOKEN is set, and is used in place of any login.")
