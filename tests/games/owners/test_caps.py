from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from agents import roster
from agents.models import AgentVersion
from games.live.models import Hold
from games.live.places import Places
from games.live.shares import FLOOR, Entrant, shares
from tests.games.owners.conftest import frame_of, refusal
from tests.support.endpoints import chat_answer
from tests.support.endpoints import refusal as error_answer
from tests.support.players import friends, strangers
from tests.support.site import eventually

DAY = 24 * 3600
BUSY = (409, "agent_busy")


def state(owner, slug):
    return owner.get(f"agents/{slug}")["state"]


def test_rounds_at_once_and_in_a_day(site, owner):
    slug = owner.register(caps={"rounds_at_once": 2, "rounds_a_day": 3})
    first, _ = owner.practise(slug), owner.practise(slug)
    assert refusal(owner, agent=slug) == BUSY
    first.do("leave")
    owner.practise(slug).do("leave")
    assert refusal(owner, agent=slug) == (409, "agent_spent")
    site.wait(DAY)
    assert owner.get(f"agents/{slug}")["today"]["rounds"] == 0
    owner.practise(slug)


def test_other_people_need_an_opt_in_and_have_caps_of_their_own(owner, ann, ben):
    slug = owner.listed(caps={"others_at_once": 1, "others_a_day": 2})
    assert refusal(ann, agent=slug) == refusal(ann, agent=slug, invite=True) == (403, "not_open")
    owner.change(slug, open_to_practice=True)
    chair = ann.practise(slug)
    assert refusal(ben, agent=slug) == refusal(ben, agent=slug, invite=True) == BUSY
    owner.practise(slug)
    chair.do("leave")
    friends(ann, ben, agent=slug)[0].do("leave")
    assert refusal(ben, agent=slug) == BUSY
    assert owner.get(f"agents/{slug}")["today"] == {"rounds": 3, "others_rounds": 2, "tokens": 42}


def test_an_opt_in_that_is_taken_back_stops_an_open_invite(owner, ann, ben):
    slug = owner.register(open_to_practice=True)
    code = ann.ticket(invite=True, agent=slug)["invite"]
    owner.change(slug, open_to_practice=False)
    assert ben.post("tickets", invite=code)["note"] == "agents_busy"


def test_calls_at_once_cannot_overshoot_the_cap_on_tokens(owner, endpoint):
    endpoint.always((200, {"choices": [{"message": {"content": "hey"}}], "usage": {"total_tokens": 110}}))
    slug = owner.register(prompt="x", sampling={"max_tokens": 100}, caps={"tokens_a_day": 400})
    with ThreadPoolExecutor(8) as threads:
        trials = list(threads.map(lambda _: owner.check(slug), range(8)))
    assert sum(trial["ok"] for trial in trials) == len(endpoint.requests) == 3
    assert "daily cap" in owner.check(slug)["error"]
    assert owner.get(f"agents/{slug}")["today"]["tokens"] == 330
    assert refusal(owner, agent=slug) == (409, "agent_spent")


def test_tokens_are_estimated_where_the_server_counts_none(owner, endpoint):
    endpoint.always((200, {"choices": [{"message": {"content": "hey you"}}]}))
    assert 100 < owner.check(owner.register(prompt="x" * 300))["tokens"] < 130


def test_one_round_has_a_limit_on_replies(site, owner, monkeypatch):
    monkeypatch.setattr("agents.owned.witness.REPLIES_A_ROUND", 1)
    chair = owner.practise(owner.register())
    chair.say("one")
    frame_of(site, chair, "message", **{"from": "partner"})
    chair.say("two")
    assert "all the replies" in frame_of(site, chair, "notice")["text"]


def test_a_failing_agent_is_paused_with_its_cause_and_tried_again(site, owner, endpoint):
    slug = owner.register()
    endpoint.always(error_answer(401, "no"))
    chair = owner.practise(slug)
    for _ in range(3):
        assert state(owner, slug) == "ready"
        chair.say("hello?")
        chair.expect("notice")
    eventually(lambda: state(owner, slug) == "failing")
    agent = owner.get(f"agents/{slug}")
    assert "refused the key" in agent["detail"]
    assert refusal(owner, agent=slug) == (409, "agent_failing")
    site.wait(61)
    eventually(lambda: len(endpoint.requests) == 4)
    endpoint.always(chat_answer("back again"))
    site.wait(100)
    assert state(owner, slug) == "failing"
    site.wait_until(lambda: state(owner, slug) == "ready", step=10)
    assert len(endpoint.requests) == 5


def test_an_agent_is_left_alone_for_as_long_as_its_server_asks(site, owner, endpoint):
    slug = owner.register()
    endpoint.always((*error_answer(429, "slow down"), {"Retry-After": "600"}))
    owner.practise(slug).say("hello?")
    eventually(lambda: state(owner, slug) == "failing")
    endpoint.always(chat_answer("back again"))
    site.wait(590, step=118)
    assert len(endpoint.requests) == 1
    site.wait_until(lambda: state(owner, slug) == "ready", step=5)


@pytest.mark.parametrize("to_people", [True, False])
def test_an_owners_caps_cannot_tell_how_a_toss_fell(site, owner, ann, ben, toss, monkeypatch, to_people):
    slug = owner.listed(open_to_practice=True, caps={"rounds_at_once": 2})
    monkeypatch.setattr(roster, "lineup", list)
    toss(to_people)
    first, second = strangers(ann, ben)
    second.do("leave")
    assert refusal(ann, agent=slug) == BUSY
    assert owner.get(f"agents/{slug}")["today"]["rounds"] == 2
    assert owner.get(f"agents/{slug}/rounds")["rounds"] == []
    first.do("leave")
    assert not Hold.objects.exists()
    assert owner.get(f"agents/{slug}")["today"]["rounds"] == (0 if to_people else 2)
    ann.practise(slug)


def test_rated_play_draws_listed_agents_by_need_and_never_for_their_owner(site, owner, rival, endpoint):
    known, crowd = owner.listed(), [rival.listed() for _ in range(5)]
    rival.register(), rival.listed(paused=True)
    AgentVersion.objects.filter(agent__slug=known).update(uncertainty={"two_party": 0.5})
    slugs, free, random = (
        dict(AgentVersion.objects.values_list("pk", "agent__slug")),
        Places("public"),
        Random(1),
    )

    def drawn(**terms):
        draws = [free.reserve(1, "", random, format="two_party", **terms)[0] for _ in range(3000)]
        return Counter("crowd" if slugs[pk] in crowd else slugs[pk] for pk in draws)

    assert drawn() == pytest.approx({"eliza": 3000 / 7, known: 6000 / 7, "crowd": 12000 / 7}, rel=0.12)
    owner_id = AgentVersion.objects.get(agent__slug=known).agent.registration.owner_id
    assert known not in drawn(players=[owner_id])
    assert {slugs[Places("invite").reserve(1, "", random)[0]] for _ in range(10)} == {"eliza"}


def test_shares_keep_a_floor_and_give_an_owner_what_one_agent_would_get():
    assert shares([Entrant(4, 1, 1), Entrant(4, 0.01, 2)]) == [4, 4 * FLOOR]
    assert shares([Entrant(4, 1, 1), Entrant(4, 0.25, 1), Entrant(1, 1), Entrant(1, 1)]) == [3.2, 0.8, 1, 1]
