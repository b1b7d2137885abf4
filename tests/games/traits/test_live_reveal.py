import httpx

from games.bench import standing
from games.duels.models import Duel
from games.live.explaining import Spoken, Written, highlights_in
from games.live.models import AiVerdict, Entry, Seat
from tests.games.owners.conftest import endpoint, owner  # noqa: F401
from tests.games.owners.test_duels import CHATTY, play_out
from tests.games.privacy.conftest import agree, speak, speech  # noqa: F401
from tests.games.traits.opinions import SLUG, marked, point_at, pointed
from tests.support.players import friends, strangers

# ruff: noqa: F811


def seat(chair):
    return Seat.objects.get(pk=chair.round_id)


def test_a_verdict_comes_with_its_record_traits_and_words_until_they_are_erased(
    site, ann, ben, toss, monkeypatch
):
    toss(to_people=True)
    mine, theirs = strangers(ann, ben)
    mine.say("um hello"), theirs.say("hi"), theirs.say("😀 well um yes")
    mine.judge(human=True), theirs.judge(human=True)
    point_at(seat(mine), "um"), point_at(seat(theirs), "um")
    tally = standing.Tally(SLUG, "conversation", people=40, accused=10, machines=60, caught=60)
    monkeypatch.setattr(standing, "tally_of", lambda *_: tally)

    shown = pointed(mine.result())
    assert marked(shown["partner"]) == [("😀 well um yes", "um")]
    assert marked(shown["you"]) == [("um hello", "um")]
    assert shown["partner"]["record"] == {"right": 0.875, "verdicts": 100, "from": "site"}
    assert [(t["name"], t["score"], t["source_name"]) for t in shown["partner"]["traits"]] == [
        ("Fillers", 4.26, "measured proxy"),
        ("Memory", None, "not measured"),
        ("Coherence", None, "not measured"),
    ]

    Entry.objects.filter(round=seat(theirs).round, seat=seat(theirs).number).update(words=None)
    shown = pointed(mine.result())
    assert (marked(shown["partner"]), len(shown["you"]["highlights"])) == ([], 1)

    AiVerdict.objects.filter(judge=SLUG).update(state="waiting", p_human=None, waits_for="cap")
    waiting = pointed(mine.result())["partner"]
    assert (waiting["state"], waiting["waiting_for"], waiting["delay"]) == ("waiting", "worker", "cap")


def test_a_witness_gets_no_words_of_the_other_witness(site, ann, ben, puppet):
    judge, witness = friends(ann, ben)
    judge.say("hello both"), witness.say("my reply is real")
    site.wait(300, step=10)
    judge.judge(pick="A")
    for each in Seat.objects.filter(number__gt=0):
        point_at(each, "reply")

    person = witness.result()["seat"]
    assert {about: marked(v) for about, v in pointed(witness.result()).items()} == {
        "you": [("my reply is real", "reply")]
    }
    both = pointed(judge.result())
    assert marked(both.pop(person)) == [("my reply is real", "reply")]
    assert [marked(verdict)[0] for verdict in both.values()] == [("reply number 1", "reply")]


def test_a_moment_is_given_just_while_its_turn_may_be_heard(site, ann, ben, toss, speech):
    """Ann keeps her voice and shares it with nobody. Ben keeps nothing."""
    toss(to_people=True)
    agree(ann, voice=True)
    mine, theirs = strangers(ann, ben, medium="voice")
    own = speak(mine)
    speak(theirs, seed=1)
    heard = mine.expect("message", **{"from": "partner"})
    mine.judge(human=True), theirs.judge(human=True)
    point_at(seat(mine), seconds=(0.1, 99)), point_at(seat(theirs))

    def moments(chair):
        return {
            about: [(each["audio"], each["start"], each["end"]) for each in verdict["highlights"]]
            for about, verdict in pointed(chair.result()).items()
        }

    whole = (own["audio"], 0.1, round(own["seconds"], 2))
    assert moments(mine) == {"partner": [(heard["audio"], 0.1, 0.5)], "you": [whole]}
    site.wait(130)
    assert moments(mine) == {"partner": [], "you": [whole]}
    assert moments(theirs) == {"partner": [], "you": []}
    assert [mine.fetch(turn).status_code for turn in (heard, own)] == [404, 200]
    assert theirs.fetch(theirs.expect("message", **{"from": "partner"})).status_code == 404

    assert ann.http.delete(f"clips/{ann.get('clips')['clips'][0]['id']}").status_code == 204
    assert moments(mine)["you"] == []


def test_a_duels_verdicts_are_explained_to_those_who_may_watch_it(site, owner, endpoint):
    endpoint.always(CHATTY)
    path = f"duels/{owner.post('duels', agent=owner.register(), opponent='eliza')['id']}/verdicts"
    assert owner.get(path) == {"verdicts": []}
    play_out(site)
    point_at(Seat.objects.get(round=Duel.objects.get().round, number=0), "apartment")
    assert {word for _, word in marked(pointed(owner.get(path))["A"])} == {"apartment"}
    assert httpx.get(f"{site.url}/api/v1/{path}", trust_env=False).status_code == 404


def test_a_highlight_that_points_nowhere_is_left_out():
    places = [(-1, 0, 2), (3, 0, 2), (0, 9, 12), (0, 2, 3), (0, 2, 1), (1, 0, 2), (2, 0, 1.1), (0, 3, 99)]
    highlights = [
        {"turn": turn, "start": start, "end": end, "weight": 1, "trait": None, "note": ""}
        for turn, start, end in places
    ]
    shown = [Written("hi you"), None, Spoken("/audio", begins=-1, ends=5)]
    [kept] = highlights_in({"highlights": highlights}, shown)
    assert (kept["start"], kept["end"]) == (3, 6)
