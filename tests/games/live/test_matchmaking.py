import time
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from agents import roster
from games.live import matchmaking
from games.live.models import Round, Seat, Ticket
from games.live.places import Places
from tests.support.players import Player, friends, strangers
from tests.support.site import eventually
from turinggame.accounts import consent
from turinggame.accounts.models import Purpose
from turinggame.accounts.services import user_with_token
from turinggame.core import clock


def state(player, ticket):
    matchmaking.run()
    answer = player.http.get(f"tickets/{ticket['id']}")
    return answer.json()["state"] if answer.status_code == 200 else answer.status_code


def refusal(player, **body):
    answer = player.http.post("tickets", json=body)
    return answer.status_code, answer.json()["error"]["code"]


@pytest.fixture
def lineup(site, monkeypatch):
    """Changes how ELIZA stands."""
    (eliza,) = roster.lineup()
    return lambda **changes: monkeypatch.setattr(roster, "lineup", lambda: [replace(eliza, **changes)])


def test_someone_alone_is_told_so_gets_no_agent_and_keeps_their_place(site, ann, ben):
    ticket = ann.ticket()
    assert (ticket["state"], ticket["round"]) == ("waiting", None)
    assert ann.ticket()["id"] == ticket["id"]
    site.wait(9)
    assert state(ann, ticket) == "waiting"
    site.wait(1)
    assert state(ann, ticket) == "alone"
    ann.practise()
    assert state(ann, ticket) == "alone"
    ben.ticket()
    assert state(ann, ticket) == "matched"


def test_the_toss_is_fair_and_seats_and_roles_are_random(site, monkeypatch):
    monkeypatch.setattr(matchmaking, "random", Random(5))
    free, seen = Places("invite"), Counter()
    monkeypatch.setattr(free, "take", lambda agents: None)
    for format in ["two_party", "three_party"] * 4000:
        first, second = (Ticket(user_id=user, kind="invite", format=format) for user in (1, 2))
        plan = matchmaking._plan(first, second, free)
        seating = next(seating for seating in plan.seatings if first in seating)
        seen[format, "seat", seating.index(first)] += 1 / 4000
        seen[format, "with the other person"] += (second in seating) / 4000
        seen[format, "opens"] += (plan.opener == seating.index(first)) / 4000
    assert seen == pytest.approx(
        {
            ("two_party", "seat", 0): 0.5,
            ("two_party", "seat", 1): 0.5,
            ("two_party", "with the other person"): 0.5,
            ("two_party", "opens"): 0.5,
            ("three_party", "seat", 0): 0.5,
            ("three_party", "seat", 1): 0.25,
            ("three_party", "seat", 2): 0.25,
            ("three_party", "with the other person"): 1,
            ("three_party", "opens"): 0.5,
        },
        abs=0.025,
    )


def test_a_ticket_that_crosses_a_match_in_the_other_format_waits_for_that_round(site, ann, ben):
    Player(site.url).ticket("three_party")
    chair, _ = sorted(strangers(ann, ben), key=lambda chair: chair.player is ben)
    late = ann.ticket("three_party")
    assert (late["state"], late["note"]) == ("waiting", "in_round")
    chair.do("leave")
    assert state(ann, late) == "matched"


def test_an_invite_waits_for_an_absent_inviter_and_goes_with_them(site, ann, ben):
    first, second, public = ann.ticket(invite=True), ann.ticket(invite=True), ann.ticket()
    site.wait(11)
    accepted = ben.post("tickets", invite=first["invite"])
    assert state(ben, accepted) == "waiting"
    ann.round_of(first)
    stranded = ben.post("tickets", invite=second["invite"])
    assert state(ann, public) == 404
    ann.http.delete(f"tickets/{second['id']}")
    assert state(ben, stranded) == 404


@pytest.mark.parametrize("to_people", [True, False])
def test_other_kinds_of_round_cannot_tell_how_a_toss_fell(site, ann, ben, lineup, toss, to_people):
    lineup(places=2)
    toss(to_people)
    strangers(ann, ben)
    code = ann.ticket(invite=True, agent="eliza")["invite"]
    assert ben.post("tickets", invite=code)["state"] == "matched"
    assert ann.ticket(agent="eliza")["state"] == ben.ticket(agent="eliza")["state"] == "matched"


def test_a_match_in_one_format_withdraws_the_other_tickets(site, ann, ben):
    tickets = [ann.ticket("two_party"), ann.ticket("three_party"), ann.ticket(invite=True)]
    ben.ticket("three_party")
    assert [state(ann, ticket) for ticket in tickets] == [404, "matched", 404]
    assert ann.http.delete(f"tickets/{tickets[0]['id']}").status_code == 204


def test_an_unpolled_ticket_is_not_paired_and_then_lapses(site, ann, ben):
    absent = ann.ticket()
    site.wait(11)
    assert state(ben, ben.ticket()) == "waiting"
    ann.round_of(absent)
    lapsing = ann.ticket("three_party")
    site.wait(60)
    assert state(ann, lapsing) == 404


def test_a_watched_ticket_stays_present_until_its_page_closes(site, ann, ben):
    me = ann.watch()
    ticket = ann.ticket()

    def is_renewed():
        time.sleep(0.05)
        return Ticket.objects.get().present_until.timestamp() > site.clock.time + 6

    for _ in range(14):
        site.wait(5)
        # A jump may come before the chore has set its next timer, so the clock creeps on.
        site.wait_until(is_renewed, step=0.05, seconds=4.5)
    me.until(lambda frame: [t["state"] for t in frame.get("tickets", [])] == ["alone"])
    me.close()
    eventually(lambda: Ticket.objects.get().present_until.timestamp() <= site.clock.time)
    assert state(ben, ben.ticket()) == "waiting"
    pushed = ann.watch().until(lambda frame: frame.get("rounds"))
    assert pushed["tickets"][0]["id"] == ticket["id"]
    assert pushed["rounds"][0]["id"] == ann.round_of(ticket)


def test_a_withdrawn_ticket_is_gone_and_only_its_holder_can_touch_it(site, ann, ben):
    ticket = ann.ticket()
    assert ben.http.delete(f"tickets/{ticket['id']}").status_code == state(ben, ticket) == 404
    assert ann.http.delete(f"tickets/{ticket['id']}").status_code == 204
    assert state(ann, ticket) == 404
    assert state(ben, ben.ticket()) == "waiting"


@pytest.mark.parametrize("to_people", [True, False])
def test_a_pair_waits_for_two_agent_places_however_the_coin_would_fall(
    site, ann, ben, lineup, toss, to_people
):
    toss(to_people)
    lineup(places=1)
    ticket, _ = ann.ticket(), ben.ticket()
    site.wait(9)
    state(ben, _), state(ann, ticket)
    site.wait(9)
    assert state(ann, ticket) == "waiting"
    assert ann.get(f"tickets/{ticket['id']}")["note"] == "agents_busy"
    lineup(places=2)
    state(ben, _)
    assert state(ann, ticket) == "matched"


def test_an_agent_never_gets_more_rounds_than_it_has_places(site, ann, ben, lineup):
    lineup(places=1)
    judge, _ = friends(ann, ben)
    host, guest = Player(site.url), Player(site.url)
    invite = host.ticket("three_party", invite=True)
    assert guest.post("tickets", invite=invite["invite"])["note"] == "agents_busy"
    host.practise(), host.practise()
    assert refusal(host, format="two_party", agent="eliza") == (409, "agent_busy")
    assert refusal(guest, format="two_party", agent="eliza") == (409, "agent_busy")
    judge.do("leave")
    assert state(host, invite) == "matched"


def test_one_browser_is_never_paired_with_itself(site):
    first, second = (Player(site.url, Cookie="turinggame_browser=same") for _ in range(2))
    ticket, _ = first.ticket(), second.ticket()
    assert state(first, ticket) == "waiting"
    code = first.ticket(invite=True)["invite"]
    assert refusal(first, invite=code) == refusal(second, invite=code) == (409, "own_invite")
    assert Player(site.url).post("tickets", invite=code.lower())["state"] == "matched"


def test_off_loopback_one_address_and_a_repeated_pair_play_unrated(site, ann, ben, settings):
    def reason(addresses=None):
        with matchmaking.exclusively(matchmaking.LOCK):
            Ticket.objects.update(state="waiting", seat=None)
            Seat.objects.update(closed_at=clock.utcnow())
            for ticket, address in zip(Ticket.objects.all(), addresses or "aa", strict=True):
                Ticket.objects.filter(pk=ticket.pk).update(address=address)
            matchmaking.match(matchmaking.queued())
        return Round.objects.latest("pk").unrated_because

    strangers(ann, ben)
    assert Round.objects.latest("pk").unrated_because == ""
    settings.LOOPBACK_ONLY = False
    assert [reason(), reason("ab"), reason("ab")] == ["same_address", "", "repeat_pair"]
    settings.LOOPBACK_ONLY = True
    assert reason() == ""


def test_a_hundred_players_behind_one_address_all_play(site, settings):
    settings.LOOPBACK_ONLY = False
    players = [Player(site.url) for _ in range(100)]
    tickets = [player.ticket() for player in players]
    assert len({player.round_of(ticket) for player, ticket in zip(players, tickets, strict=True)}) == 100


def test_an_invite_sets_the_roles_and_the_clock_and_works_once(site, ann, ben):
    invite = ann.ticket("three_party", invite=True, role="witness", seconds=45, agent="eliza")
    accepted = ben.post("tickets", invite=invite["invite"])
    assert ben.post("tickets", invite=invite["invite"])["id"] == accepted["id"]
    assert refusal(Player(site.url), invite=invite["invite"]) == (404, "unknown_invite")
    witness, judge = ann.sit(invite), ben.sit(accepted)
    assert (witness.started["role"], judge.started["role"]) == ("witness", "judge")
    assert "agent" not in judge.started
    site.wait(45)
    assert judge.judge(pick="A")["rated"] is False
    assert judge.result()["unrated_because"] == "invite"


def test_the_public_queue_passes_over_seconds(site, ann, ben):
    ticket, _ = ann.ticket(seconds=10), ben.ticket(seconds=10)
    chair = ann.sit(ticket)
    site.wait(11)
    chair.say("still talking")


def test_practice_says_why_its_agent_cannot_play(site, ann, lineup):
    assert ann.get("practice")["best"] == "eliza"
    assert ann.sit(ann.ticket(practice=True)).started["agent"] == "ELIZA"
    lineup(state="loading", detail="It is downloading.", progress=0.5)
    answer = ann.http.post("tickets", json={"format": "two_party", "agent": "eliza"})
    assert (answer.status_code, answer.json()["error"]["message"]) == (409, "It is downloading.")
    assert ann.get("practice") == {
        "best": None,
        "agents": [
            {
                "slug": "eliza",
                "name": "ELIZA",
                "state": "loading",
                "detail": "It is downloading.",
                "progress": 0.5,
            }
        ],
    }


def test_a_bad_ticket_is_refused_with_its_cause(site, ann):
    for body, word in [
        ({}, "format"),
        ({"format": "solo"}, "two_party or three_party"),
        ({"format": ["two_party"]}, "format"),
        ({"format": "two_party", "medium": "smoke"}, "medium"),
        ({"format": "two_party", "invite": True, "seconds": 9}, "seconds"),
        ({"format": "two_party", "invite": True, "role": "king"}, "role"),
        ({"format": "two_party", "invite": 5}, "invite"),
        ({"format": "three_party", "agent": "eliza"}, "two-party only"),
    ]:
        answer = ann.http.post("tickets", json=body)
        assert answer.status_code == 400 and word in answer.json()["error"]["message"], body
    assert refusal(ann, format="two_party", agent="nobody") == (404, "unknown_agent")
    assert refusal(ann, invite="\x00") == (404, "unknown_invite")
    assert refusal(Player(site.url, "wrong"), format="two_party")[0] == 401
    assert not Ticket.objects.exists()


def test_play_needs_consent_and_a_seat_keeps_a_copy(site, ann):
    user = user_with_token(ann.token)
    consent.give(user, Purpose.TRAIN)
    chair = ann.practise()
    consent.withdraw(user, Purpose.TRAIN)
    consent.withdraw(user, Purpose.PLAY)
    assert Seat.objects.get(pk=chair.round_id).consent == {"play": 1, "train": 1}
    assert refusal(ann, format="two_party") == (403, "consent_needed")


def test_one_player_cannot_hold_rounds_without_end(site, ann):
    for _ in range(10):
        ann.ticket(agent="eliza")
    assert refusal(ann, format="two_party", agent="eliza") == (429, "too_fast")


def test_friends_who_both_ask_for_a_rematch_meet_again_with_their_roles_swapped(ann, ben):
    judge, witness = friends(ann, ben)
    assert ann.http.post("tickets", json={"again": judge.round_id}).status_code == 409
    judge.do("leave")
    assert ben.http.post("tickets", json={"again": judge.round_id}).status_code == 404
    withdrawn = ann.post("tickets", again=judge.round_id)
    ann.http.delete(f"tickets/{withdrawn['id']}")
    asked = ben.post("tickets", again=witness.round_id)
    assert ben.post("tickets", again=witness.round_id)["id"] == asked["id"]
    chairs = ann.sit(ann.post("tickets", again=judge.round_id)), ben.sit(asked)
    assert [chair.frames[0]["role"] for chair in chairs] == ["witness", "judge"]
    assert ann.post("tickets", again=judge.round_id)["invite"] != asked["invite"]
