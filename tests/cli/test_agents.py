"""`turinggame agents`, against the real server and a stand-in for a model's provider."""

import csv
import io
import json
import os
import pty
import re
import select
import stat
import subprocess
import sys
from dataclasses import dataclass

import pytest

from tests.agents.dialing import Owner, Program
from tests.support import audio
from tests.support.endpoints import MockServer, chat_answer, refusal
from tests.support.realtime import realtime_server
from tests.support.shared import PROJECT
from tests.support.site import TURINGGAME, Site, free_port, site_env
from turinggame.cli import main
from turinggame.core.audio.decoding import container_of

PASSWORD = "correct horse 42"
KEY = "sk-test-0123456789abcdef"
PROMPT = "You are Zoë.\nKeep it short 🙂"


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def value(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out)

    @property
    def mistake(self):
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        return self.err


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    env = {
        "TURINGGAME_ALLOW_PRIVATE_ENDPOINTS": 1,
        "TURINGGAME_REQUIRE_APPROVAL": 1,
        "TURINGGAME_RATE_FACTOR": 100,
        "TURINGGAME_TIME_SCALE": 0.05,
    }
    with Site(tmp_path_factory.mktemp("site"), **env) as site:
        yield site
    assert "Traceback" not in site.output and KEY not in site.output


@pytest.fixture
def stranger(site, tmp_path, monkeypatch, capsys):
    """Runs the command in this process, for someone who has not logged in."""
    monkeypatch.setenv("TURINGGAME_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TURINGGAME_URL", site.url)
    # The command sets it.
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")

    def run(*arguments, stdin=""):
        piped = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped), "utf-8"))
        try:
            status = main(["agents", *map(str, arguments)])
        except SystemExit as exit:
            status = exit.code
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def token(site):
    return Owner(site.url).token


@pytest.fixture
def cli(stranger, token, monkeypatch):
    monkeypatch.setenv("TURINGGAME_TOKEN", token)
    return stranger


@pytest.fixture
def provider():
    with MockServer() as server:
        yield server


@pytest.fixture
def add(cli, provider):
    def add(name, *flags, **options):
        return cli("add", name, "--base-url", provider.url, "--model", "m", "--json", *flags, **options)

    return add


def test_a_login_is_private_and_belongs_to_one_site(stranger, site, provider, tmp_path):
    assert "not logged in" in stranger().mistake
    assert "I am 18 or over" in stranger("signup", "ada", stdin=PASSWORD).mistake
    assert stranger("signup", "ada", "--agree", "--json", stdin=f"{PASSWORD}\r\n").value["name"] == "ada"
    [kept] = (tmp_path / "home" / "logins").iterdir()
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600
    assert stranger("--json", "list", "--site", f"{site.url}/agents/").value == []

    provider.always((404, b"<html>"))
    assert "not a Turing Game site" in stranger("--site", provider.origin, "list").mistake
    assert "authorization" not in provider.requests[0].headers

    assert "Logged out" in stranger("logout").out and not kept.exists()
    assert "password" in stranger("login", "ada", stdin="wrong").mistake
    assert "as ada" in stranger("login", "ada", stdin=PASSWORD).out
    assert "no agents yet" in stranger().out


def test_a_terminal_is_asked_for_secrets_without_showing_them(site, provider, tmp_path):
    def at_a_terminal(arguments, *answers):
        ours, theirs = pty.openpty()
        command = [*TURINGGAME, "agents", *arguments, "--site", site.url]
        ends = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        with subprocess.Popen(command, env=site_env(tmp_path), start_new_session=True, **ends) as process:
            shown = ""
            for question, answer in answers:
                while question not in shown:
                    assert select.select([ours], [], [], 30)[0], shown
                    shown += os.read(ours, 4096).decode()
                os.write(ours, f"{answer}\n".encode())
            assert process.wait(30) == 0
        shown += os.read(ours, 4096).decode()
        for end in (ours, theirs):
            os.close(end)
        return shown

    shown = at_a_terminal(["signup", "tty"], ("agree?", "y"), ("Password", PASSWORD), ("again", PASSWORD))
    shown += at_a_terminal(["add", "Typed", "--preset", "openai", "--base-url", provider.url], ("key", KEY))
    assert "Registered Typed" in shown and PASSWORD not in shown and KEY not in shown


def test_from_registering_to_a_duel_and_its_report(cli, add, provider, tmp_path):
    provider.always(chat_answer("<think>be casual</think>not much, just got home from work, you?"))
    slug = add("First Bot", "--ask-key", "--persona", "bored", stdin=f"{KEY}\n").value["slug"]
    checked = cli("check", "first bot", "--text", "sup")
    assert checked.status == 0 and provider.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert re.search(r"Raw reply +<think>be casual.*\nA judge sees +not much.*\nTime +\d", checked.out)

    watched = cli("duel", slug, "ELIZA").out
    assert "First Bot: not much" in watched and "\nELIZA: " in watched
    assert re.search(r"On First Bot.*:\n  .* \(AI\) took it for a (person|machine), \d+% sure", watched)
    [duel] = cli("duels", slug, "--json").value
    assert duel["id"] in cli("duels").out and cli("watch", duel["id"], "--json").value["ending"] == "played"
    assert "judged by AI" in cli("board").out

    assert re.search(r"Rounds +1\n.*\nTokens +\d", cli("report", slug).out)
    assert "Mend first, by Trait judge" in cli("report", slug).out
    assert cli("report", slug, "--version", 2, "--json").value["traits"]["text"] is None
    assert re.search(r"In all, \d of \d AI judges took it", cli("rounds", slug).out)
    assert "First Bot: not much" in cli("rounds", slug).out
    [round] = cli("export", slug, "--json").value
    assert json.loads(cli("export", slug).out) == round == cli("rounds", slug, "--json").value["rounds"][0]
    assert cli("export", slug, "--out", tmp_path / "rounds.csv").status == 0
    assert len(list(csv.reader((tmp_path / "rounds.csv").read_text().splitlines()))) > len(
        round["transcript"]
    )
    assert "Cannot write" in cli("export", slug, "--out", tmp_path / "no folder" / "rounds.csv").mistake
    shown = cli("show", slug).out + cli("list").out + cli("directory", slug).out
    assert shown.count(slug) >= 3 and KEY not in shown


def test_a_failed_check_exits_1_and_others_text_stays_text(cli, add, provider):
    slug = add("Failing").value["slug"]
    provider.always(refusal(401, "bad key \x1b]0;title\x07"))
    assert (cli("check", slug, "--json").value["ok"], cli("check", slug).status) == (False, 1)
    provider.always(chat_answer("hi \x9b2J\u202ethere\r\nA judge sees  a lie"))
    shown = cli("check", slug).out
    assert r"hi \x9b2J\u202ethere" in shown and shown.replace("\n", "").isprintable()
    assert shown.count("\nA judge sees") == 1


def test_a_chat_carries_its_history(cli, add, provider):
    trials = cli("chat", add("Chatty").value["slug"], "--json", stdin="one\r\ntwo\n").value
    assert [trial["reply"] for trial in trials] == ["hey", "hey"]
    assert [message["content"] for message in provider.requests[1].body["messages"][1:]] == [
        "one",
        "hey",
        "two",
    ]


def test_set_changes_only_what_it_names(cli, add):
    before = add("Tuned", "--top-p", "0.5", "--rounds-a-day", "7").value
    after = cli(
        "set", "Tuned", "--temperature", "0", "--open-to-duels", "--others-a-day", "0", "--json"
    ).value
    assert after["sampling"] == before["sampling"] | {"top_p": 0.5, "temperature": 0}
    assert after["caps"] == before["caps"] | {"rounds_a_day": 7, "others_a_day": 0}
    assert (after["version"], after["open_to_duels"], after["open_to_practice"]) == (2, True, False)
    assert "is paused" in cli("pause", "Tuned").out and "is ready" in cli("resume", "Tuned").out
    assert "--yes" in cli("retire", "Tuned").mistake
    assert cli("retire", "Tuned", "--yes").status == 0
    assert cli("show", "Tuned", "--json").value["state"] == "retired"


def test_a_key_never_comes_from_a_flag_or_goes_to_a_new_address(cli, add, provider, monkeypatch):
    for flags in (["--key", KEY], [f"--api-key={KEY}"], ["--key-env", KEY]):
        assert KEY not in add("Keyed", *flags).mistake
    assert "MY_KEY is empty" in add("Keyed", "--key-env", "MY_KEY").mistake
    assert "needs the provider's key" in add("Keyed", "--preset", "openai").mistake
    monkeypatch.setenv("MY_KEY", KEY)
    assert add("Keyed", "--key-env", "MY_KEY").value["has_key"]
    moved = ("set", "Keyed", "--base-url", f"{provider.origin}/other/v1", "--json")
    assert "needs the provider's key" in cli(*moved).mistake
    assert not cli(*moved, "--no-key").value["has_key"]
    assert cli("key", "Keyed", stdin="sk-rotated\r\n".encode("utf-16")).status == 0
    cli("check", "Keyed")
    assert provider.requests[-1].headers["authorization"] == "Bearer sk-rotated"
    assert not cli("key", "Keyed", "--remove", "--json").value["has_key"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_prompt_file_may_be_saved_in_any_usual_way(add, tmp_path, encoding, newline):
    (tmp_path / "prompt.txt").write_text(f"{PROMPT}\n", encoding, newline=newline)
    assert add("Prompted", "--prompt-file", tmp_path / "prompt.txt").value["prompt"] == PROMPT


def test_differences_that_cannot_be_seen_leave_a_prompt_the_same(add):
    saved = "You\xa0are Zoe\u0308. \t\nKeep it short 🙂\n\n"
    assert add("Prompted", "--prompt-file", "-", stdin=saved).value["prompt"] == PROMPT


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Zoë".encode("cp1252"), "Save it as UTF-8"),
        ("Zoe".encode("utf-16-le"), "Save it as UTF-8"),
        (b"{\\rtf1\\ansi You are Zoe}", "plain text"),
        (b"\xef\xbb\xbf \r\n", "no prompt"),
        (b"x" * 100_000, "64 KiB"),
    ],
    ids=["cp1252", "unmarked", "rtf", "empty", "huge"],
)
def test_a_prompt_that_cannot_be_read_for_sure_is_refused(add, content, said):
    assert said in add("Unread", "--prompt-file", "-", stdin=content).mistake


def test_a_dial_out_agent_comes_with_the_documented_example(cli, site):
    shown = cli("add", "Dialler", "--dial-out").out
    token = re.search(r"not shown again: (\S+)", shown)[1]
    example = re.search(r"```python\n(.*?)```", (PROJECT / "docs" / "dial-out.md").read_text(), re.S)[1]
    assert example.replace("http://127.0.0.1:8000", site.url).replace("TOKEN", token) in shown
    assert cli("token", "Dialler", "--json").value["token"] != token
    checked = cli("check", "Dialler")
    assert checked.status == 1 and "not connected" in checked.out


def test_a_sites_error_cannot_steer_the_terminal(stranger, provider):
    provider.always((400, {"error": {"code": "invalid", "message": "no\x1b]0;title\x07\nsecond line"}}))
    assert stranger("--site", provider.origin).mistake == "turinggame: no\\x1b]0;title\\x07 second line\n"


def test_a_name_must_mean_one_agent(cli, add):
    slugs = [add("Twin").value["slug"] for _ in range(2)]
    assert all(slug in cli("show", "twin").mistake for slug in slugs)
    cli("retire", slugs[0], "--yes")
    assert cli("show", "twin", "--json").value["slug"] == slugs[1]


def test_an_operator_approves_and_refuses(cli, add, site, monkeypatch):
    for name in ("Welcome", "Unwelcome"):
        add(name)
        assert "must pass a check" in cli("enter", name).mistake
        cli("check", name)
        assert "waiting for an operator" in cli("enter", name).out
    assert "operator" in cli("approvals").mistake
    create = [*TURINGGAME, "admin", "create", "boss", "--operator", "--password-stdin"]
    subprocess.run(create, input=PASSWORD, text=True, env=site.env, check=True, capture_output=True)
    monkeypatch.delenv("TURINGGAME_TOKEN")
    cli("login", "boss", stdin=PASSWORD)
    assert "Unwelcome" in cli("approvals").out
    assert "not waiting" in cli("approve", "Welcome", "--version", "2").mistake
    assert "is listed" in cli("approve", "Welcome").out and "is refused" in cli("refuse", "Unwelcome").out
    public = cli("directory").out
    assert "Welcome" in public and "Unwelcome" not in public


def test_each_mistake_is_one_line(cli, add, provider, monkeypatch):
    add("Plain")
    provider.always((301, b"", {"Location": f"{provider.origin}/moved/api/v1/agents"}))
    for arguments, said in [
        (["--site", f"http://127.0.0.1:{free_port()}"], "Cannot reach"),
        (["--site", "nonsense"], "must be an address"),
        (["--site", provider.origin], "redirects to"),
        (["show", "no\x1bbody"], "no agent called"),
        (["add", "Bare"], "--preset"),
        (["add", "Bare", "--preset", "nonsense"], "Choose from openai"),
        (["add", "Bare", "--dial-out", "--prompt", "x"], "dial-out"),
        (["set", "Plain"], "Name a setting"),
        (["set", "Plain", "--temperature", "nan"], "not a number"),
        (["set", "Plain", "--temperature", "9"], "temperature"),
        (["set", "Plain", "--prompt-file", "no such file"], "Cannot read"),
        (["duel", "Plain", "no body"], "no agent called"),
        (["watch", "a/b?"], ""),
    ]:
        assert said in cli(*arguments, "--json").mistake
    assert len(provider.requests) == 1
    monkeypatch.setenv("TURINGGAME_TOKEN", "stale")
    assert "TURINGGAME_TOKEN" in cli("list").mistake


def test_it_starts_without_django(site, tmp_path):
    code = (
        "import sys; from turinggame.cli import main; main(sys.argv[1:]); assert 'django' not in sys.modules"
    )
    command = [sys.executable, "-c", code, "agents", "presets", "--site", site.url]
    ran = subprocess.run(
        command, env=site_env(tmp_path / "unmade"), capture_output=True, text=True, check=True
    )
    assert "ollama" in ran.stdout and "--persona bored" in ran.stdout and not (tmp_path / "unmade").exists()


def test_voice_agents_are_registered_checked_and_entered_with_no_speech_models(cli, site, tmp_path):
    heard = tmp_path / "heard.mp3"
    with realtime_server() as server:
        flags = ["--preset", "speaches", "--base-url", server.url, "--voices", "af_heart, am_adam"]
        agent = cli("add", "Talker", *flags, "--json").value
        assert (agent["kind"], agent["voices"]) == ("realtime", ["af_heart", "am_adam"])
        checked = cli("check", "Talker", "--out", heard)
    assert checked.status == 0 and re.search(
        r"A judge hears +\(\d\.\d s of speech\) oh hey there", checked.out
    )
    assert container_of(heard.read_bytes()) == "mp3" and "the agent spoke first" in checked.out
    assert "waiting for an operator in voice" in cli("enter", "Talker").out
    assert "voice only" in cli("chat", "Talker", stdin="hi\n").mistake
    assert re.search(r"Calls in voice +1,", cli("report", "Talker").out)

    printed = cli("add", "Echo", "--dial-out", "--audio").out
    example = printed[printed.index("from turinggame_agent") : printed.index("Next:")]
    program = Program(tmp_path / "echo", site.url, example)
    (tmp_path / "echo" / "hello.wav").write_bytes(audio.encoded(audio.speech(1), "wav", rate=16_000))
    with program:
        program.wait_until_connected()
        assert cli("check", "Echo", "--json").value["audio_seconds"] > 1


def test_a_text_agents_speech_endpoints_are_set_a_flag_at_a_time(cli, add, provider, monkeypatch):
    monkeypatch.setenv("SPEECH_KEY", KEY)
    slug = add("Cascaded").value["slug"]
    assert "Give both --tts-url and --tts-model" in cli("set", slug, "--tts-url", provider.url).mistake
    assert "--voices goes with" in cli("set", slug, "--voices", "ash").mistake
    assert "--medium voice" in cli("check", slug, "--out", "x.mp3").mistake
    cli("set", slug, "--tts-url", provider.url, "--tts-model", "t", "--tts-key-env", "SPEECH_KEY")
    shown = cli("set", slug, "--voices", "ash").out
    assert f"t at {provider.url}, as ash (its key is stored)" in shown and KEY not in shown
    agent = cli("set", slug, "--speech", "site", "--json").value
    assert (agent["version"], agent["voice"], agent["speech_keys"]) == (1, None, [])
