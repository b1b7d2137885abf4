"""The main job, from a built wheel and from a git URL, with no checkout and no development tools."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.players import play_practice
from tests.support.shared import PROJECT
from tests.support.site import Site

PACKAGES = ("turinggame", "agents", "judges", "games", "frontend")
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
# The first test waits for every dependency to download.
pytestmark = pytest.mark.timeout(900)


def output(*command, cwd):
    env = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_DIR", "GIT_INDEX"))}
    run = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    if run.returncode and "Retrying" in run.stdout + run.stderr:
        pytest.skip("the package index cannot be reached")
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


@pytest.fixture(scope="module")
def files():
    """What a commit made now would hold."""
    if not (shutil.which("git") and (PROJECT / ".git").exists()):
        pytest.skip("this is not a git checkout")
    listed = output("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=PROJECT)
    return [name for name in listed.split("\0") if (PROJECT / name).is_file()]


@pytest.fixture(scope="module")
def source(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PROJECT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Snapshot"]):
        output(*git, *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """One for both ways, so that the dependencies are installed once."""
    folder = tmp_path_factory.mktemp("environment")
    output(sys.executable, "-m", "venv", "--without-pip", folder, cwd=folder)
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def site(request, source, environment, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        # By way of the sdist, which proves that too.
        output(sys.executable, "-m", "build", "--outdir", folder, source, cwd=folder)
        [wanted] = folder.glob("*.whl")
    else:
        wanted = f"git+{source.as_uri()}"
    pip = [*PIP, "--python", environment]
    output(*pip, "install", "--no-compile", "--constraint", source / "constraints.txt", wanted, cwd=folder)
    try:
        # This judge needs no model, so its verdict comes offline.
        settings = {"PYTHONPATH": ""}
        with Site(folder / "home", [environment / "bin" / "turinggame"], **settings) as site:
            yield site
    finally:
        output(*pip, "uninstall", "--yes", "turinggame", cwd=folder)


def test_every_file_of_the_packages_is_installed_and_nothing_else(site, files, environment):
    [record] = environment.glob("lib/*/site-packages/turinggame-*.dist-info/RECORD")
    installed = {line.split(",")[0] for line in record.read_text().splitlines()}
    shipped = {name for name in installed if not name.startswith(("turinggame-", "../"))}
    assert shipped == {name for name in files if Path(name).parts[0] in PACKAGES}


def test_the_pages_and_their_static_files_are_served(site, files, source):
    with httpx.Client(base_url=site.url, trust_env=False) as browser:
        for page in ["/", "/leaderboard", "/about", "/signin", "/signup"]:
            response = browser.get(page)
            assert response.status_code == 200, page
            linked = re.findall(r'(?:href|src)="(/static/[^"]+)"', response.text)
            assert {Path(path.partition("?")[0]).suffix for path in linked} >= {".css", ".js"}
            assert [path for path in linked if browser.get(path).status_code != 200] == []
        static = [name for name in files if name.startswith("frontend/static/")]
        assert static
        for name in static:
            assert browser.get(name.removeprefix("frontend")).content == (source / name).read_bytes(), name
        assert browser.get("/api/v1/schema").status_code == 200


def test_a_round_reaches_the_reveal_and_an_ai_verdict(site):
    result = play_practice(site.url)
    assert (result["truth"], result["agent"]["slug"]) == ({"partner": "machine"}, "eliza")
    assert result["verdict"]["correct"]
    about_partner = [verdict for verdict in result["verdicts"] if verdict["about"] == "partner"]
    assert {(verdict["judge_kind"], verdict["state"]) for verdict in about_partner} == {("machine", "given")}
    assert "Traceback" not in site.output


def test_without_the_voice_extra_the_site_says_that_voice_is_missing(site, environment):
    assert not list(environment.glob("lib/*/site-packages/av"))
    assert "Voice is off, because the voice extra is not installed." in site.output
    assert httpx.get(f"{site.url}/api/v1/voice", trust_env=False).json()["state"] == "missing"
