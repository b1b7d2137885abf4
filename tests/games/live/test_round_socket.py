import json

import pytest
from django.conf import settings
from django.test import Client
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from games.live.models import Entry, Verdict
from tests.support.players import Chair, Listener, Player, friends
from turinggame.accounts.services import user_with_token


@pytest.fixture
def chairs(ann, ben, toss):
    toss(to_people=True)
    return friends(ann, ben, "two_party")


def status_of(open_socket):
    with pytest.raises(InvalidStatus) as refused:
        open_socket()
    return refused.value.response.status_code


def test_a_round_is_played_to_its_reveal(site, chairs):
    mine, theirs = chairs
    mine.say("hi")
    mine.say("<b>x</b> =1+1 こんにちは")
    theirs.say("hello")
    assert theirs.hear("partner") == "hi"
    assert theirs.hear("partner") == "<b>x</b> =1+1 こんにちは"
    assert mine.judge(human=True, reason="<b>x</b>")["correct"] is True
    assert [frame["seq"] for frame in mine.events] == [1, 2, 3, 4, 5, 6, 7]
    assert mine.result()["verdict"] == {
        "human": True,
        "confidence": 80,
        "reason": "<b>x</b>",
        "correct": True,
    }


def test_an_ack_means_that_the_message_is_in_the_database(chairs):
    for number in range(5):
        chairs[0].say(f"message {number}")
        assert Entry.objects.filter(words=f"message {number}").count() == 1


def test_a_repeated_command_only_repeats_its_ack(site, chairs):
    mine, theirs = chairs
    for _ in range(2):
        mine.say("once", id=7)
    mine.say("a string is another id", id="7")
    theirs.say("each seat has ids of its own", id=7)
    mine.reconnect()
    mine.say("other words", id=7)
    theirs.judge(human=True)
    for _ in range(2):
        mine.do("verdict", id="v", human=True, confidence=70)
    mine.reconnect()
    mine.do("verdict", id="v", human=False, confidence=70)
    assert mine.ask("verdict", human=False, confidence=70)["code"] == "closed"
    assert theirs.heard("partner") == ["once", "a string is another id"]
    assert list(Verdict.objects.values_list("human", flat=True)) == [True, True]


def test_a_reload_in_every_phase_gives_the_same_frames(site, ann, chairs):
    mine, theirs = chairs

    def check():
        mine.flush()
        for after in range(len(mine.events) + 1):
            again = Chair(ann, mine.round_id, after)
            if after < len(mine.events):
                again.until(lambda frame: frame.get("seq") == len(mine.events)) if len(
                    mine.events
                ) > 1 else None
            assert again.flush()["latest"] == len(mine.events)
            assert again.events == mine.events[after:]
            again.close()

    check()
    mine.say("hi")
    theirs.say("hello")
    check()
    site.wait(121)
    check()
    mine.judge(human=True)
    theirs.do("leave")
    check()


def test_two_tabs_on_one_seat_both_get_the_events_and_one_the_ack(ann, chairs):
    other_tab = Chair(ann, chairs[0].round_id)
    chairs[0].say("hi")
    assert other_tab.hear("you") == "hi"
    assert "ack" not in [frame["type"] for frame in other_tab.frames]


BAD_FRAMES = [
    ("not json", None, "malformed"),
    ("[1]", None, "malformed"),
    ("[" * 5000, None, "malformed"),
    (b"\x00\x01", None, "malformed"),
    ({"type": "say", "text": "no id"}, None, "malformed"),
    ({"type": "say", "id": True, "text": "x"}, None, "malformed"),
    ({"type": "say", "id": {"a": 1}, "text": "x"}, None, "malformed"),
    ({"type": "say", "id": "x" * 101, "text": "x"}, None, "malformed"),
    ({"type": "say", "id": "\ud83d", "text": "x"}, None, "malformed"),
    ({"type": "say", "id": 10**30, "text": "x"}, None, "malformed"),
    ({"type": "dance", "id": "a"}, "a", "malformed"),
    ({"type": ["say"], "id": "a"}, "a", "malformed"),
    ({"type": "say", "id": "a"}, "a", "malformed"),
    ({"type": "say", "id": "a", "text": 5}, "a", "malformed"),
    ({"type": "say", "id": "a", "text": "x", "to": "A"}, "a", "malformed"),
    ({"type": "say", "id": "a", "text": "x", "to": ["A"]}, "a", "malformed"),
    ({"type": "say", "id": "a", "text": " \u200b\n"}, "a", "empty"),
    ({"type": "say", "id": "a", "text": "x" * 301}, "a", "too_long"),
    ({"type": "say", "id": "a", "text": "x" * 500_000}, "a", "too_large"),
    ({"type": "say", "id": "a", "text": "go to https://example.org"}, "a", "blocked"),
    ({"type": "verdict", "id": "a", "human": True, "confidence": 80}, "a", "too_early"),
    ({"type": "verdict", "id": "a", "human": "yes", "confidence": 80}, "a", "malformed"),
    ({"type": "verdict", "id": "a", "human": True, "confidence": 49}, "a", "malformed"),
    ({"type": "verdict", "id": "a", "human": True, "confidence": True}, "a", "malformed"),
    ({"type": "verdict", "id": "a", "human": True, "confidence": float("nan")}, "a", "malformed"),
    ({"type": "verdict", "id": "a", "human": True, "confidence": 80, "reason": "x" * 301}, "a", "too_long"),
]


def test_a_bad_frame_gets_an_error_and_the_round_goes_on(chairs):
    mine, theirs = chairs
    for frame, id, code in BAD_FRAMES:
        mine.socket.send(json.dumps(frame) if isinstance(frame, dict) else frame)
        error = mine.expect("error")
        assert (error["id"], error["code"]) == (id, code), str(frame)[:80]
        assert error["message"]
    mine.say("x" * 300, id="a")
    mine.say("half an emoji \ud83d and a null \x00", id="b\x00")
    assert [theirs.hear("partner"), theirs.hear("partner")] == ["x" * 300, "half an emoji and a null"]


def test_a_huge_frame_closes_the_socket_and_the_round_resumes(chairs):
    mine, theirs = chairs
    with pytest.raises(ConnectionClosed):
        mine.say("x" * 2_000_000)
    mine.reconnect()
    mine.say("back")
    assert theirs.hear("partner") == "back"


def test_a_flood_is_refused_and_a_reconnect_buys_no_more(site, chairs):
    mine, theirs = chairs
    for number in range(60):
        mine.send(type="say", id=number, text=f"m{number}")
    answers = [mine.answer(number) for number in range(60)]
    assert [answer.get("code") for answer in answers] == [None] * 12 + ["too_fast"] * 48
    mine.reconnect()
    assert mine.ask("say", text="again")["code"] == "too_fast"
    site.wait(1)
    mine.say("m12", id=12)
    theirs.expect("message", text="m12")
    assert theirs.heard("partner") == [f"m{number}" for number in range(13)]


def test_the_clock_stops_talk_and_then_verdicts(site, chairs):
    mine, theirs = chairs
    site.wait(120)
    theirs.expect("verdict_open")
    assert mine.ask("say", text="late")["code"] == "time_up"
    site.wait(59)
    assert mine.judge(human=True)["rated"] is False
    site.wait(1)
    assert theirs.expect("ended")["reason"] == "no_verdict"
    assert theirs.ask("verdict", human=True, confidence=70)["code"] == "closed"
    assert theirs.player.http.get(f"rounds/{theirs.round_id}").json()["error"]["code"] == "no_verdict"


def test_nobody_else_can_open_a_round(site, ann, ben, chairs):
    path = f"/ws/v1/rounds/{chairs[0].round_id}"
    address = site.url.replace("http", "ws") + path
    for outsider in (ben, Player(site.url), Player(site.url, "wrong")):
        assert status_of(lambda outsider=outsider: outsider.socket(path)) == 403
    assert status_of(lambda: connect(address, proxy=None, legacy=True)) == 403
    assert status_of(lambda: ann.socket("/ws/v1/rounds/%00")) == 403
    assert status_of(lambda: ann.socket(f"{path}?after=-1")) == 400
    assert status_of(lambda: ann.socket("/ws/v1/nothing")) == 404
    assert ben.http.get(f"rounds/{chairs[0].round_id}").status_code == 404
    assert ann.http.get(f"rounds/{chairs[0].round_id}").status_code == 409


def test_a_cookie_counts_only_from_this_sites_pages(site, ann, chairs):
    browser = Client()
    browser.force_login(user_with_token(ann.token))
    cookie = {
        "Cookie": f"{settings.SESSION_COOKIE_NAME}={browser.cookies[settings.SESSION_COOKIE_NAME].value}"
    }

    def open_from(origin):
        address = f"{site.url.replace('http', 'ws')}/ws/v1/rounds/{chairs[0].round_id}"
        return connect(address, additional_headers=cookie, origin=origin, proxy=None, legacy=True)

    assert Listener(open_from(site.url)).expect("started")
    for origin in (None, "null", "http://127.0.0.1:1", "https://example.org"):
        assert status_of(lambda origin=origin: open_from(origin)) == 403
