import csv
import io
import json
from xml.etree import ElementTree

import pytest

from agents import roster
from agents.models import AgentVersion, Registration
from games.live.models import Entry
from games.reports import export, rounds
from tests.games.owners.conftest import frame_of
from tests.support.endpoints import chat_answer
from tests.support.players import strangers
from tests.support.site import eventually

NAME = "<b>Sam</b> & co"


@pytest.fixture
def rated(site, owner, ann, ben, endpoint, toss, monkeypatch, judge_all):
    """An owner's agent has played one rated three-party round, and has been picked."""
    endpoint.always(chat_answer("=1+1 is all the maths that i know"))
    slug = owner.listed(name=NAME)
    monkeypatch.setattr(roster, "lineup", list)
    toss(to_people=True, seed=3)
    judge, witness = strangers(ann, ben, "three_party")
    judge.say("+who are you?")
    witness.say("a secret of the other witness")
    person = judge.expect("message", text="a secret of the other witness")["from"]
    frame_of(site, judge, "verdict_open")
    judge.do("verdict", pick="B" if person == "A" else "A", confidence=70, reason="@sounded tired")
    judge_all()
    return slug, judge


def test_an_owner_gets_the_transcript_and_reasons_and_never_who_played(owner, ann, ben, rated):
    slug, judge = rated
    (round,) = owner.get(f"agents/{slug}/rounds")["rounds"]
    assert round["transcript"][0] == {"speaker": "A", "by": "partner", "text": "+who are you?"}
    assert (round["rated"], round["format"], round["transcript"][1]["speaker"]) == (True, "three_party", "B")
    by_person, by_ai = round["verdicts"]
    assert (by_person["judge"], by_person["human"], by_person["reason"]) == (
        "a player",
        True,
        "@sounded tired",
    )
    assert by_ai["judge_kind"] == "machine" and by_ai["reason"]
    (version,) = owner.get(f"agents/{slug}/report")["versions"]
    assert (version["rounds"], version["record"]["three_party"]["passed"]) == (1, 1)
    assert version["tokens"] == 42 * version["calls"] and version["median_seconds"] > 0
    paths = ["report", "rounds", "export", "export?as=csv"]
    everything = "".join(owner.http.get(f"agents/{slug}/{path}").text for path in paths)
    for private in [ann.get("me")["name"], ben.get("me")["name"], judge.round_id, "secret of the other"]:
        assert private not in everything


def test_exports_hold_the_same_rounds_and_text_stays_text(owner, rated):
    slug, _ = rated
    lines = owner.http.get(f"agents/{slug}/export").text.splitlines()
    assert [json.loads(line) for line in lines] == owner.get(f"agents/{slug}/rounds")["rounds"]
    download = owner.http.get(f"agents/{slug}/export?as=csv", headers={"Accept": "text/csv"})
    assert download.headers["content-disposition"] == f'attachment; filename="{slug}.csv"'
    texts = [row["text"] for row in csv.DictReader(io.StringIO(download.content.decode("utf-8-sig")))]
    assert {"'+who are you?", "'=1+1 is all the maths that i know", "'@sounded tired"} <= set(texts)
    Entry.objects.update(words=None)
    assert "who are you" not in owner.http.get(f"agents/{slug}/export?as=csv").text


def test_a_rated_round_reaches_the_board_the_page_the_badge_and_the_scheduler(site, owner, ann, rated):
    slug, _ = rated
    (row,) = ann.get("leaderboard?format=three_party")["agents"]
    assert (row["name"], row["slug"], row["owner"], row["self_run"]) == (NAME, slug, owner.name, True)
    assert ann.get(f"directory/{slug}")["versions"][0]["record"]["three_party"]["verdicts"] == 1
    badge = ann.http.get(f"{site.url}/agents/{slug}/badge.svg")
    assert badge.headers["content-type"] == "image/svg+xml"
    assert ElementTree.fromstring(badge.text)[0].text == f"{NAME} on Turing Game: passes 1 of 1, three-party"
    assert AgentVersion.objects.get(agent__slug=slug).uncertainty == {"three_party": 0.79}


def test_rounds_come_in_pages_at_a_constant_number_of_queries(owner, monkeypatch, django_assert_num_queries):
    slug = owner.register()
    for _ in range(5):
        owner.practise(slug).do("leave")
    own = Registration.objects.get()
    for size in (1, 3):
        with django_assert_num_queries(5):
            first = rounds.page(own, size=size)
    rest = owner.get(f"agents/{slug}/rounds?before={first['next']}")
    assert (len(rest["rounds"]), rest["next"]) == (2, None)
    assert owner.get(f"agents/{slug}/rounds?version=2")["rounds"] == []
    assert owner.ask("GET", f"agents/{slug}/rounds?before=other") == (400, "invalid")
    monkeypatch.setattr(export, "_PAGE", 2)
    exported = [json.loads(line) for line in owner.http.get(f"agents/{slug}/export").text.splitlines()]
    assert exported == first["rounds"] + rest["rounds"]


def test_failures_in_play_reach_the_report(owner, endpoint):
    endpoint.always(chat_answer(None, "length"))
    slug = owner.register()
    chair = owner.practise(slug)
    chair.say("hello")
    notice = chair.expect("notice")["text"]
    chair.do("leave")
    assert "reasoning" in notice
    assert eventually(lambda: owner.get(f"agents/{slug}/report")["failures"])[0]["error"] == notice
    assert owner.get(f"agents/{slug}/rounds")["rounds"][0]["failures"] == [notice]
