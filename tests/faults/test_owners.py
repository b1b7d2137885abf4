"""Owners' caps and duels on PostgreSQL, with two web processes and a real worker."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.agents.dialing import Owner
from tests.support.endpoints import MockServer, chat_answer
from tests.support.players import Player
from tests.support.site import eventually

SETTINGS = {"TURINGGAME_ALLOW_PRIVATE_ENDPOINTS": 1, "TURINGGAME_DUELS_A_DAY": 100}


@pytest.fixture
def endpoint():
    with MockServer() as server:
        yield server


def register(owner, endpoint, **terms):
    return owner.post("agents", name="Sam", kind="openai", base_url=endpoint.url, model="m", **terms)["slug"]


def post_at_once(cluster, owner, path, **body):
    def post(site):
        return Player(site.url, owner.token).http.post(path, json=body)

    with ThreadPoolExecutor(12) as threads:
        return list(threads.map(post, cluster.sites * 6))


def test_caps_hold_across_processes_and_a_restart(cluster, endpoint):
    endpoint.always((200, {"choices": [{"message": {"content": "hey"}}], "usage": {"total_tokens": 110}}))
    owner = Owner(cluster.sites[0].url)
    seated = register(owner, endpoint, caps={"rounds_at_once": 3})
    thrifty = register(
        owner, endpoint, prompt="x", sampling={"max_tokens": 100}, caps={"tokens_a_day": 400}, paused=True
    )
    for _ in range(2):
        post_at_once(cluster, owner, "tickets", format="two_party", agent=seated, seconds=600)
        post_at_once(cluster, owner, f"agents/{thrifty}/check")
        assert owner.get(f"agents/{seated}")["today"]["rounds"] == 3
        assert (owner.get(f"agents/{thrifty}")["today"]["tokens"], len(endpoint.requests)) == (330, 3)
        cluster.sites[1].kill()
        cluster.sites[1].start()


def test_a_checked_agent_gets_a_result_with_nobody_online(cluster, endpoint):
    endpoint.always(chat_answer("haha yeah i spent the whole day cleaning my apartment"))
    owner = Owner(cluster.sites[1].url)
    slug = register(owner, endpoint)
    assert owner.http.post(f"agents/{slug}/check").json()["ok"]
    eventually(lambda: slug in [row["slug"] for row in owner.get("leaderboard/duels")["agents"]], 120)
    first = owner.get(f"agents/{slug}/rounds")["rounds"][-1]
    assert (first["opponent"], len(first["transcript"])) == ("ELIZA", 12)
    assert first["verdicts"][0]["state"] == "given"
    assert "Traceback" not in "".join(process.output for process in [cluster.worker, *cluster.sites])
