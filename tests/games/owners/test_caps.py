from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from agents import roster
from agents.models import AgentVersion, Call
from games.live.models import Hold
from games.live.places import Places
from games.live.shares import FLOOR, Entrant, shares
from tests.games.owners.conftest import frame_of, refusal
from tests.support.endpoints import chat_answer
from tests.support.endpoints import refusal as error_answer
from tests.support.players import friends, strangers
from tests.support.site import eventually, free_port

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


def test_where_approval_is_required_others_meet_no_unapproved_version(owner, ann, settings):
    slug = owner.listed(open_to_practice=True)
    settings.REQUIRE_APPROVAL = True
    ann.practise(slug)
    owner.change(slug, prompt="Something that no operator has seen")
    assert refusal(ann, agent=slug) == (403, "not_open")
    owner.practise(slug)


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


def test_a_call_that_cannot_be_billed_is_not_counted(owner, endpoint):
    slug = owner.register()
    endpoint.in_turn(error_answer(401, "no"), error_answer(404, "no"), error_answer(500, "midway"))
    assert [owner.check(slug)["tokens"] > 0 for _ in range(3)] == [False, False, True]
    spent = owner.get(f"agents/{slug}")["today"]["tokens"]
    owner.change(slug, base_url=f"http://127.0.0.1:{free_port()}/v1", api_key="")
    assert "refused" in owner.check(slug)["error"]
    assert owner.get(f"agents/{slug}")["today"]["tokens"] == spent > 0


def test_a_call_that_was_cut_off_is_counted_but_not_timed(owner, endpoint):
    slug = owner.register()
    endpoint.hang()
    chair = owner.practise(slug)
    chair.say("hello?")
    eventually(lambda: endpoint.requests)
    chair.do("leave")
    eventually(Call.objects.exists)
    [version] = owner.get(f"agents/{slug}/report")["versions"]
    assert (version["calls"], version["median_seconds"], version["tokens"] > 0) == (1, None, True)


def test_a_misplaced_cap_is_refused(owner):
    assert owner.ask("PATCH", f"agents/{owner.register()}", tokens_a_day=10) == (400, "invalid")


@pytest.mark.parametrize(
    "answer", [chat_answer("", "content_filter"), error_answer(400, "flagged"), chat_answer("you slut")]
)
def test_what_a_player_may_provoke_pauses_an_agent_only_in_three_rounds(owner, endpoint, answer):
    slug = owner.register()
    endpoint.always(answer)
    for tries in (3, 1, 1):
        assert state(owner, slug) == "ready"
        chair, before = owner.practise(slug), Call.objects.count()
        for _ in range(tries):
            chair.say("go on")
            chair.expect("notice")
        eventually(lambda calls=before + tries: Call.objects.count() == calls)
    assert state(owner, slug) == "failing"


def test_one_round_has_a_limit_on_replies(site, owner, monkeypatch):
    monkeypatch.setattr("agents.owned.witness.REPLIES_A_ROUND", 1)
    chair = owner.practise(owner.register())
    chair.say("one")
    frame_of(site, chair, "message", **{"from": "partner"})
    eventually(Call.objects.exists)
    chair.say("two")
    assert "all the replies" in frame_of(site, chair, "notice")["text"]


def test_a_failing_agent_is_paused_with_its_cause_and_tried_again(site, owner, ann, endpoint):
    slug = owner.register(open_to_practice=True)
    endpoint.always(error_answer(401, "no"))
    chair = owner.practise(slug)
    for _ in range(3):
        assert state(owner, slug) == "ready"
        chair.say("hello?")
        chair.expect("notice")
    eventually(lambda: state(owner, slug) == "failing")
    agent = owner.get(f"agents/{slug}")
    assert "refused the key" in agent["detail"]
    assert (refusal(owner, agent=slug), refusal(ann, agent=slug)) == ((409, "agent_failing"), BUSY)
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
    chair = owner.practise(slug)
    chair.say("hello?")
    chair.expect("notice")
    eventually(lambda: state(owner, slug) == "failing")
    endpoint.always(chat_answer("back again"))
    chair.say("still there?")
    assert "left alone" in chair.expect("notice")["text"]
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
    site.wait_until(lambda: not Hold.objects.exists())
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
