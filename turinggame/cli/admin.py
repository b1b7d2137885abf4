"""`turinggame admin`: accounts, from the machine that holds the data."""

import argparse
import getpass
import io
import json
import sys

from turinggame.cli.startup import open_database
from turinggame.core.errors import Invalid

# Far past any password that is allowed, so that a file piped in by mistake is not read whole.
_MAX_STDIN_BYTES = 4096


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        # With abbreviations, `--password` would pass for `--password-stdin`.
        return actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    create = add("create", "make an account")
    promote = add("promote", "make an account an operator")
    reset = add("reset", "set an account's password, and sign it out everywhere")
    listing = add("list", "list the accounts, without guests")
    for action, function in [(create, _create), (promote, _promote), (reset, _reset), (listing, _list)]:
        action.set_defaults(action=function)
    for action in (create, promote, reset):
        action.add_argument("username")
    for action in (create, reset):
        action.add_argument(
            "--password-stdin", action="store_true", help="read the password from stdin, not from a prompt"
        )
    create.add_argument("--operator", action="store_true", help="make it an operator")
    listing.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    # A pipe on Windows cannot carry every name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    open_database()
    args.action(args)


# Models can be imported only once Django is set up, so each action imports its own.


def _create(args: argparse.Namespace) -> None:
    from turinggame.accounts import services

    services.check_username_is_free(args.username)
    user = services.create_account(args.username, _password(args), operator=args.operator)
    print(f"Made the {'operator' if user.is_operator else 'account'} {user.name}.")


def _promote(args: argparse.Namespace) -> None:
    from turinggame.accounts import services

    user = services.account_named(args.username)
    was_operator = user.is_operator
    services.promote(user)
    print(f"{user.name} is {'already' if was_operator else 'now'} an operator.")


def _reset(args: argparse.Namespace) -> None:
    from turinggame.accounts import services

    user = services.account_named(args.username)
    services.reset_password(user, _password(args))
    print(f"{user.name} has the new password, and is signed out everywhere.")


def _list(args: argparse.Namespace) -> None:
    from turinggame.accounts.models import User
    from turinggame.core.clock import iso

    users = User.objects.exclude(handle=None).order_by("handle")
    if args.json:
        rows = [
            {
                "username": user.name,
                "operator": user.is_operator,
                "created_at": iso(user.created_at.timestamp()),
            }
            for user in users
        ]
        print(json.dumps(rows))
        return
    for user in users:
        print(f"{user.created_at:%Y-%m-%d}  {'operator' if user.is_operator else 'player':8}  {user.name}")
    if not users:
        print("There are no accounts yet. Make one with `turinggame admin create NAME --operator`.")


def _password(args: argparse.Namespace) -> str:
    return _piped_password() if args.password_stdin else _typed_password()


def _piped_password() -> str:
    try:
        password = sys.stdin.buffer.readline(_MAX_STDIN_BYTES).decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise Invalid("The password on stdin is not UTF-8 text.") from None
    if not password:
        raise Invalid("There is no password on the first line of stdin.")
    return password


def _typed_password() -> str:
    if not sys.stdin.isatty():
        raise Invalid("There is no terminal to ask for the password. Pipe it in, with --password-stdin.")
    try:
        password, again = getpass.getpass("Password: "), getpass.getpass("The same again: ")
    except EOFError:
        raise Invalid("No password was given.") from None
    if password != again:
        raise Invalid("The two passwords differ.")
    return password
