import io
import json
import os
import select
import subprocess
import sys

import pytest

from tests.accounts.helpers import PASSWORD
from tests.support.site import TURINGGAME, site_env
from turinggame.accounts import services
from turinggame.accounts.models import User
from turinggame.cli import admin as admin_module
from turinggame.cli import main


@pytest.fixture
def admin(db, monkeypatch, capsys):
    """Runs the command in this process, on the tests' database, which is open already."""
    monkeypatch.setattr(admin_module, "open_database", lambda: None)
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", os.environ["DJANGO_SETTINGS_MODULE"])

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = main(["admin", *arguments])
        except SystemExit as stop:
            status = stop.code
        return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())

    return run


def mistake(result):
    assert (result.returncode, result.stdout) == (2, "")
    assert len(result.stderr.splitlines()) == 1
    return result.stderr


@pytest.mark.parametrize("saved_as", ["{}", "{}\n", "{}\r\n", "\ufeff{}\r\n", "{}\nmore\n"])
def test_a_piped_password_is_its_first_line_however_it_was_saved(admin, saved_as):
    password = " pass phrasé "
    result = admin("create", "Ada", "--password-stdin", stdin=saved_as.format(password).encode())
    assert (result.returncode, result.stdout) == (0, "Made the account Ada.\n")
    assert not services.sign_in("ada", password, "here").is_operator


@pytest.mark.parametrize(
    ("stdin", "cause"),
    [
        (b"", "no password"),
        (b"tiny", "too short"),
        (b"x" * 100_000, "200 characters"),
        (PASSWORD.encode("utf-16"), "UTF-8"),
        (PASSWORD.encode("utf-16-le"), "null character"),
    ],
    ids=["empty", "short", "long", "utf-16", "utf-16 unmarked"],
)
def test_a_bad_password_makes_no_account(admin, stdin, cause):
    assert cause in mistake(admin("create", "Ada", "--password-stdin", stdin=stdin))
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "ACTION"),
        (["create"], "username"),
        (["create", "Grace"], "--password-stdin"),
        (["create", "Grace", "--password", "in the open"], "unrecognized"),
        (["create", "ADA"], "taken"),
        (["create", " ", "--password-stdin"], "Choose a username"),
        (["promote", "Grace"], "no account named 'Grace'"),
        (["promote", "caf\udce9\n"], "no account named"),
        (["reset", "Grace"], "no account named 'Grace'"),
    ],
)
def test_a_mistake_gets_one_line(admin, arguments, cause):
    services.create_account("Ada", PASSWORD, operator=False)
    assert cause in mistake(admin(*arguments, stdin=PASSWORD.encode()))
    assert User.objects.count() == 1


def test_promote(admin):
    services.create_account("Ada", PASSWORD, operator=False)
    assert admin("promote", "ada").stdout == "Ada is now an operator.\n"
    assert User.objects.get().is_operator
    assert admin("promote", "ada").stdout == "Ada is already an operator.\n"


def test_reset_changes_the_password_and_ends_tokens_only_if_the_new_one_is_good(admin):
    ada = services.create_account("Ada", PASSWORD, operator=True)
    token = services.issue_token(ada)
    mistake(admin("reset", "Ada", "--password-stdin", stdin=b"tiny"))
    assert services.user_with_token(token).check_password(PASSWORD)
    assert admin("reset", "Ada", "--password-stdin", stdin=b"quite another phrase").returncode == 0
    assert services.user_with_token(token) is None
    assert services.sign_in("Ada", "quite another phrase", "here").is_operator


def test_list_shows_accounts_and_no_guests(admin):
    services.create_guest("here")
    assert "no accounts yet" in admin("list").stdout
    assert json.loads(admin("list", "--json").stdout) == []
    services.create_account("Grace", PASSWORD, operator=False)
    services.create_account("ada", PASSWORD, operator=True)
    rows = [line.split()[1:] for line in admin("list").stdout.splitlines()]
    assert rows == [["operator", "ada"], ["player", "Grace"]]


def test_list_escapes_a_name_that_the_output_cannot_encode(admin, monkeypatch):
    services.create_account("李", PASSWORD, operator=False)
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", pipe)
    assert admin("list").returncode == 0
    assert pipe.buffer.getvalue().split()[-1] == rb"\u674e"


def type_at_prompts(command, env, answers):
    """Runs a command on a terminal, and returns its exit status and all that the terminal showed."""
    keyboard, terminal = os.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    shown = b""
    with subprocess.Popen(command, env=env, start_new_session=True, **streams) as process:
        try:
            for prompt, answer in zip([b"Password: ", b"again: "], answers, strict=True):
                while prompt not in shown:
                    assert select.select([keyboard], [], [], 60)[0], shown
                    shown += os.read(keyboard, 1024)
                os.write(keyboard, f"{answer}\n".encode())
            process.wait(60)
            while select.select([keyboard], [], [], 0.2)[0]:
                shown += os.read(keyboard, 1024)
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)
    return process.returncode, shown.decode()


def test_the_first_operator_is_made_at_a_terminal_before_any_server_has_run(tmp_path):
    env = site_env(tmp_path / "home")
    create = [*TURINGGAME, "admin", "create", "Ada", "--operator"]
    status, shown = type_at_prompts(create, env, [PASSWORD, "a slip of the hand"])
    assert status == 2
    assert "differ" in shown
    status, shown = type_at_prompts(create, env, [PASSWORD, PASSWORD])
    assert status == 0
    assert "Made the operator Ada." in shown
    assert PASSWORD not in shown
    [row] = json.loads(subprocess.check_output([*TURINGGAME, "admin", "list", "--json"], env=env))
    assert (row["username"], row["operator"]) == ("Ada", True)
    assert row["created_at"].endswith("Z")
