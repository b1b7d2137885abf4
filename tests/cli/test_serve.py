import re
import socket
import sqlite3
import stat
import subprocess
from contextlib import closing

import httpx
import pytest

from tests.support.site import TURINGGAME, Site, free_port, site_env


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("first") / "new folder") as site:
        yield site


@pytest.fixture(scope="module")
def http(site):
    with httpx.Client(base_url=site.url, trust_env=False) as client:
        yield client


def refusal(home, *arguments, **env):
    ran = subprocess.run(
        [*TURINGGAME, *arguments], env=site_env(home, **env), capture_output=True, text=True, timeout=90
    )
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (2, "", 1), ran.stderr
    return ran.stderr


def test_the_first_start_makes_a_private_key_and_prints_the_address_and_the_operators_link(site, http):
    assert stat.S_IMODE((site.home / "secret_key").stat().st_mode) == 0o600
    assert f"Turing Game is at {site.url}" in site.output
    assert "WARNING" not in site.output
    assert http.get(re.search(r"http\S+/setup/\S+", site.output)[0]).status_code == 200


def test_debug_is_off_and_errors_keep_their_shape(http):
    assert "URLconf" not in http.get("/nothing").text
    for answer, status in [
        (http.get("/api/v1/nothing"), 404),
        (http.get("/api/v1/me"), 401),
        (http.get("/api/v1/guests"), 405),
        (http.post("/api/v1/guests", content=b"x" * 100_000), 400),
        (http.get("/api/v1/practice", headers={"Host": "elsewhere.example"}), 400),
    ]:
        assert (answer.status_code, set(answer.json()["error"])) == (status, {"code", "message"})


def test_the_schema_lists_every_call(site, http):
    paths = http.get("/api/v1/schema").json()["paths"]
    calls = """
        accounts guests leaderboard me practice rounds/{id} tickets tickets/{id} tokens
        agent-presets agents agents/{slug} approvals directory directory/{slug} duels duels/{id}
        agents/{slug}/approval agents/{slug}/chat agents/{slug}/check agents/{slug}/enter
        agents/{slug}/export agents/{slug}/report agents/{slug}/rounds agents/{slug}/token leaderboard/duels
        challenges challenges/{task}/stimulus sets sets/{id} sets/{id}/next trials/{id}/choice
        trials/{id}/audio duels/{id}/item
        trials/{id}/verdict answers survey rounds/{id}/paste leaderboard/challenges/{challenge} jobs/{id}
        packs packs/{slug} packs/{slug}/export pack-exports/{id} uploads/packs
        lab lab/answerers lab/answers lab/answers/{id} lab/answers/{id}/benchmark lab/approvals
        lab/approvals/{id} lab/jobs lab/reports/{id} lab/runs lab/stimuli/{pack}/{task}
        voice voice/consent voice/decode clips clips/{id} rounds/{id}/audio/{seq} duels/{id}/audio/{seq}
        uploads/benchmarks uploads/responses
        uploads/speech lab/speech lab/speech/{id} lab/speech/{id}/approval lab/speech/{id}/audio/{number}
        judges operator/judges operator/judges/{slug} operator/judges/{slug}/try
        operator/judges/{slug}/backfill
        rounds/{id}/ratings trials/{id}/ratings trials/{id}/verdicts duels/{id}/verdicts agents/{slug}/traits
    """
    assert set(paths) == {f"/api/v1/{call}" for call in calls.split()}
    assert "Warning" not in site.output and "Error" not in site.output


def test_a_taken_port_is_one_line(site):
    assert f"Port {site.port} is already in use" in refusal(site.home, "--port", str(site.port))


def test_a_second_server_on_one_data_folder_is_one_line(site):
    assert "Another server is using" in refusal(site.home, "--port", "0")


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        (["--port", "99999"], {}, "not a port"),
        (["worker"], {}, "needs DATABASE_URL"),
        (["--port", "0"], {"DATABASE_URL": "postgres://127.0.0.1/x"}, "Set both"),
        (["--port", "0"], {"TURINGGAME_RATE_FACTOR": "lots"}, "TURINGGAME_RATE_FACTOR"),
    ],
)
def test_a_mistake_is_one_line(tmp_path, arguments, env, cause):
    assert cause in refusal(tmp_path, *arguments, **env)


def test_an_unreachable_database_is_one_line_without_its_password(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        env = {"DATABASE_URL": f"postgres://me:hunter2@{address}/game", "REDIS_URL": f"redis://{address}"}
        line = refusal(tmp_path, "--port", str(free_port()), **env)
    assert f"{address}/game" in line and "refused" in line and "hunter2" not in line


def test_a_damaged_database_is_one_line_and_is_left_alone(tmp_path):
    (tmp_path / "turinggame.sqlite3").write_text("not a database " * 100)
    assert "not a database" in refusal(tmp_path, "--port", "0")
    assert (tmp_path / "turinggame.sqlite3").read_text() == "not a database " * 100


def test_a_newer_versions_database_is_refused(site, tmp_path):
    with (
        closing(sqlite3.connect(site.home / "turinggame.sqlite3")) as source,
        closing(sqlite3.connect(tmp_path / "turinggame.sqlite3")) as copy,
    ):
        source.backup(copy)
        copy.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('live', '9999_x', '2030-01-01')"
        )
        copy.commit()
    assert "newer version" in refusal(tmp_path, "--port", "0")
