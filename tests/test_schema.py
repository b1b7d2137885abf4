"""Schemathesis against the real server. `SCHEMA_EXAMPLES=200 pytest tests/test_schema.py` digs deeper."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, nullcontext

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.support.endpoints import MockServer
from tests.support.players import Player
from tests.support.services import postgres, redis_server
from tests.support.shared import PROJECT
from tests.support.site import TURINGGAME, Process, Site, eventually, site_env

EXAMPLES = int(os.environ.get("SCHEMA_EXAMPLES", 10))
# PostgreSQL refuses text that SQLite takes, so it gets the same calls.
STORES = ["embedded", "postgres"]
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
OWNER = {"username": "ada", "password": "correct horse battery"}
CAPS = {"rounds_at_once": 500, "rounds_a_day": 10**6, "tokens_a_day": 10**9}
FOR_OPERATORS = {
    "GET /api/v1/approvals",
    "POST /api/v1/agents/{slug}/approval",
    "GET /api/v1/packs",
    "POST /api/v1/packs",
    "DELETE /api/v1/packs/{slug}",
    "POST /api/v1/packs/{slug}/export",
    "GET /api/v1/pack-exports/{id}",
    "POST /api/v1/uploads/packs",
    "GET /api/v1/lab/approvals",
    "POST /api/v1/lab/approvals/{id}",
    "GET /api/v1/lab/answerers",
    "POST /api/v1/lab/answerers",
}
# A finished benchmark and an attention check take long to come by, so only their refusals are fuzzed.
HARD_TO_REACH = {"GET /api/v1/lab/reports/{id}", "POST /api/v1/trials/{id}/choice"}
# These need speech models or a real audio file. tests/games/privacy covers what they accept.
HARD_TO_REACH |= {
    "GET /api/v1/rounds/{id}/audio/{seq}",
    "GET /api/v1/duels/{id}/audio/{seq}",
    "DELETE /api/v1/clips/{id}",
    "POST /api/v1/voice/decode",
}
# A spoken trial needs a speech pack. tests/games/recorded/spoken covers it.
HARD_TO_REACH |= {"GET /api/v1/trials/{id}/audio"}
# tests/games/recorded/machines/test_speech.py covers what these accept.
HARD_TO_REACH |= {"POST /api/v1/uploads/speech", "GET /api/v1/lab/speech/{id}/audio/{number}"}
HARD_TO_REACH |= {f"{method} /api/v1/lab/speech/{{id}}" for method in ("GET", "PATCH", "DELETE")}
FOR_OPERATORS |= {"POST /api/v1/lab/speech/{id}/approval"}
# Each player is asked other traits, and only before their reveal. tests/games/traits covers these.
HARD_TO_REACH |= {f"POST /api/v1/{kind}/{{id}}/ratings" for kind in ("rounds", "trials")}
# tests/games/judging/test_operating.py covers what these accept.
FOR_OPERATORS |= {f"{method} /api/v1/operator/judges" for method in ("GET", "POST")}
FOR_OPERATORS |= {f"{method} /api/v1/operator/judges/{{slug}}" for method in ("PATCH", "DELETE")}
FOR_OPERATORS |= {f"{method} /api/v1/operator/judges/{{slug}}/backfill" for method in ("POST", "DELETE")}
FOR_OPERATORS |= {"POST /api/v1/operator/judges/{slug}/try"}
CUES = {"pack": "first-stimuli", "task": "word"}


class World:
    """An owner with agents, a finished round and a duel, so that calls get past the 404s."""

    def __init__(self, site, mock):
        self.site, self.mock = site, mock
        self.owner = owner = Player(
            site.url, Player(site.url).post("accounts", consent=True, **OWNER)["token"]
        )
        self.endpoint, self.spare = self._endpoint_agent("Parrot"), self._endpoint_agent("Spare")
        self.dial_out = owner.post("agents", name="Caller", kind="dial_out")["slug"]
        assert owner.http.post(f"agents/{self.endpoint}/check", json={}).json()["ok"]
        self.duel = owner.post("duels", agent=self.endpoint, opponent="eliza")["id"]
        chair = owner.practise(self.endpoint)
        for text in ["Hello, how has your day been?", "I feel like a long walk", "What about you?"]:
            chair.say(text)
            chair.hear("partner")
        chair.judge(human=False)
        chair.close()
        self.round = chair.round_id
        self.set = owner.post("sets", challenge="conversation")
        self.cue = owner.get("challenges/word/stimulus")["id"]
        self.job = self._upload_answers()
        eventually(lambda: owner.get(f"duels/{self.duel}")["finished"], what="the duel")

    def _endpoint_agent(self, name):
        terms = {"kind": "openai", "base_url": self.mock.url, "model": "mock", "caps": CAPS}
        return self.owner.post("agents", name=name, **terms)["slug"]

    def _upload_answers(self):
        answers = {self.owner.get("challenges/word/stimulus")["cue"]: "something"}
        upload = self.owner.http.post(
            "uploads/responses", params=CUES | {"name": "Seed"}, content=json.dumps(answers)
        )
        job = upload.json()["id"]
        eventually(lambda: self.owner.get(f"jobs/{job}")["state"] == "done", 60, "the upload")
        return job

    def real_paths(self, operation):
        """Changes go to a spare agent, so that the one with a record keeps playing."""
        if "{task}" in operation.path:
            return [CUES if "{pack}" in operation.path else {"task": "word"}]
        if "/lab/answers/{id}" in operation.path:
            return [{"id": self.owner.get("lab/answers")["answer_sets"][0]["id"]}]
        if "{slug}" in operation.path:
            endpoint = self.spare if operation.method in ("patch", "delete") else self.endpoint
            return [{"slug": endpoint}, {"slug": self.dial_out}]
        if operation.path.endswith("/tickets/{id}"):
            # Made now, since it soon lapses.
            return [{"id": self.owner.ticket(invite=True)["id"]}]
        ids = {"rounds": self.round, "duels": self.duel, "jobs": self.job}
        for word, id in (ids | {"sets": self.set["id"], "trials": self.set["trial"]["id"]}).items():
            if f"/{word}/{{id}}" in operation.path:
                return [{"id": id}]
        return [{}]

    def real_fields(self, operation):
        """What a body needs to be accepted, and no generator would hit on."""
        return {
            "POST /api/v1/guests": {"consent": True},
            "POST /api/v1/accounts": {"consent": True, "username": "grace", "password": OWNER["password"]},
            "POST /api/v1/tokens": OWNER,
            "POST /api/v1/agents": {
                "name": "Fresh",
                "kind": "openai",
                "base_url": self.mock.url,
                "model": "m",
            },
            "POST /api/v1/tickets": {"format": "two_party", "agent": self.endpoint},
            "POST /api/v1/duels": {"agent": self.endpoint, "opponent": "eliza"},
            "POST /api/v1/sets": {"challenge": "conversation"},
            "POST /api/v1/trials/{id}/verdict": {"speakers": {"A": True, "B": False}, "confidence": 60},
            "POST /api/v1/answers": {"consent": True, "stimulus": self.cue, "answer": "something"},
            "POST /api/v1/lab/runs": CUES | {"agent": self.endpoint},
        }.get(operation.label, {})

    def disarm(self, case):
        """The site calls an agent's base URL, so a generated one must never be an address."""
        if isinstance(case.body, dict) and ":" in repr(case.body.get("base_url")):
            case.body = case.body | {"base_url": self.mock.url}
        return case

    def sign(self, request):
        """Sees each request as it leaves, so it is also the last check on its base URL."""
        assert request.url.startswith(f"{self.site.url}/")
        try:
            base_url = json.loads(request.body)["base_url"]
        except (ValueError, TypeError, KeyError):
            base_url = None
        assert base_url == self.mock.url or ":" not in repr(base_url), "a generated address was nearly sent"
        request.headers["Authorization"] = f"Bearer {self.owner.token}"
        return request


@pytest.fixture(params=STORES)
def world(request, tmp_path):
    env = {
        "TURINGGAME_ALLOW_PRIVATE_ENDPOINTS": 1,
        "TURINGGAME_DUELS_A_DAY": 0,
        "TURINGGAME_JUDGES": "ngram",
        "TURINGGAME_RATE_FACTOR": 1000,
        "TURINGGAME_TIME_SCALE": 0.1,
    }
    with ExitStack() as stack:
        if request.param == "postgres":
            env["DATABASE_URL"] = stack.enter_context(postgres(tmp_path)).url
            env["REDIS_URL"] = stack.enter_context(redis_server(tmp_path)).url
        mock = stack.enter_context(MockServer())
        site = stack.enter_context(Site(tmp_path, **env))
        worker = Process([*TURINGGAME, "worker"], site.env, tmp_path / "worker.log")
        # It is needed for the first upload alone.
        with worker if request.param == "postgres" else nullcontext():
            world = World(site, mock)
        yield world


def test_the_schema_is_valid_and_made_with_no_warning(tmp_path):
    command = [sys.executable, PROJECT / "manage.py", "spectacular", "--validate", "--fail-on-warn"]
    run = subprocess.run(command, env=site_env(tmp_path), capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "/api/v1/agents/{slug}/check" in run.stdout


@pytest.mark.timeout(240 + 3 * EXAMPLES)
def test_every_answer_fits_the_schema(world):
    schema = schemathesis.openapi.from_dict(world.owner.get("schema"))
    operations = [result.ok() for result in schema.get_all_operations()]
    # What is deleted is gone for the calls after it.
    operations.sort(key=lambda operation: operation.method == "delete")
    with requests.Session() as session:
        session.trust_env, session.auth = False, world.sign
        for operation in operations:
            is_accepted = _fuzz(world, operation, session, EXAMPLES)
            if operation.label not in FOR_OPERATORS | HARD_TO_REACH:
                # Refusals alone would show little, and a few examples may all be refused by chance.
                assert is_accepted or _fuzz(world, operation, session, 150), (
                    f"{operation.label} always refused"
                )
    assert "Traceback" not in world.site.output


def _fuzz(world, operation, session, examples):
    """Whether any call was accepted."""
    paths, fields, statuses = world.real_paths(operation), world.real_fields(operation), []

    @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(
        case=st.one_of([operation.as_strategy(mode) for mode in GenerationMode]),
        path=st.sampled_from([*paths, *paths, {}]),
        is_helped=st.booleans(),
    )
    def generated(case, path, is_helped):
        case.path_parameters = {**case.path_parameters, **path}
        if is_helped and isinstance(case.body, dict):
            case.body = case.body | fields
        if is_helped and "/uploads/" in operation.path:
            case.query = {**(case.query or {}), **CUES}
        response = world.disarm(case).call(world.site.url, session, allow_redirects=False)
        statuses.append(response.status_code)
        case.validate_response(response, checks=CHECKS)

    generated()
    return min(statuses) < 300
