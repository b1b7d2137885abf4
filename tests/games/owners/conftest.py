import itertools

import pytest

from games.leaderboard.refit import refit
from games.live import tasks
from games.live.models import AiVerdict
from tests.support.endpoints import MockServer
from tests.support.players import Player
from tests.support.site import eventually

KEY = "sk-test-7f3a9c2e5b1d4f68a0c3"

_names = itertools.count(1)


class Owner(Player):
    def __init__(self, url, endpoint):
        super().__init__(url)
        self.name, self.endpoint = f"owner{next(_names)}", endpoint
        self.post("accounts", username=self.name, password="a long test phrase", consent=True)

    def register(self, name="Sam", **terms):
        usual = {"kind": "openai", "base_url": self.endpoint.url, "model": "m", "api_key": KEY}
        return self.post("agents", name=name, **usual | terms)["slug"]

    def ask(self, method, path, **body):
        """The status, and the answer or its error's code."""
        answer = self.http.request(method, path, json=body or None)
        shown = answer.json() if answer.content else None
        return answer.status_code, shown["error"]["code"] if answer.is_error else shown

    def do(self, method, path, **body):
        answer = self.http.request(method, path, json=body)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def check(self, slug, **body):
        return self.do("POST", f"agents/{slug}/check", **body)

    def change(self, slug, **terms):
        return self.do("PATCH", f"agents/{slug}", **terms)

    def enter(self, slug):
        assert self.check(slug)["ok"]
        return self.do("POST", f"agents/{slug}/enter")

    def listed(self, **terms):
        slug = self.register(**terms)
        self.enter(slug)
        return slug


def refusal(player, **body):
    answer = player.http.post("tickets", json={"format": "two_party", **body})
    assert answer.is_error, answer.text
    return answer.status_code, answer.json()["error"]["code"]


def frame_of(site, chair, type, **fields):
    """Moves the clock on until that frame has come."""

    def wanted(frame):
        return frame["type"] == type and fields.items() <= frame.items()

    site.wait_until(lambda: chair.flush() and any(map(wanted, chair._unclaimed)))
    return chair.until(wanted)


@pytest.fixture
def endpoint(settings):
    settings.ALLOW_PRIVATE_ENDPOINTS = True
    with MockServer() as server:
        yield server


@pytest.fixture
def owner(site, endpoint):
    return Owner(site.url, endpoint)


@pytest.fixture
def rival(site, endpoint):
    return Owner(site.url, endpoint)


@pytest.fixture
def judge_all(site, queued_tasks):
    """Runs the AI verdicts that are due, and refits the boards."""

    def run():
        for pk in eventually(lambda: list(AiVerdict.objects.values_list("pk", flat=True))):
            tasks.give_ai_verdict(pk)
        refit()

    return run
