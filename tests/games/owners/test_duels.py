import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from games.duels import schedule
from games.duels.models import Duel
from tests.games.owners.conftest import frame_of
from tests.support.endpoints import chat_answer
from tests.support.endpoints import refusal as error_answer
from tests.support.players import Listener

CHATTY = chat_answer("haha yeah i spent the whole day cleaning my apartment")


def watch(player, duel, after=0):
    return Listener(player.socket(f"/ws/v1/duels/{duel['id']}?after={after}"))


def play_out(site):
    site.wait_until(lambda: not Duel.objects.filter(round__finished_at=None).exists(), step=2)


def board(player):
    return {row["slug"]: row for row in player.get("leaderboard/duels")["agents"]}


def test_an_owner_watches_a_challenge_and_finds_the_result_on_the_board(
    site, owner, ann, endpoint, judge_all
):
    endpoint.always(CHATTY)
    slug = owner.register()
    duel = owner.post("duels", agent=slug, opponent="eliza")
    gallery = watch(owner, duel)
    started = gallery.expect("started")
    assert (started["role"], started["agents"]) == ("spectator", {"A": "Sam", "B": "ELIZA"})
    gallery.send(type="say", id=1, text="let me in")
    assert gallery.expect("error")["code"] == "malformed"
    assert frame_of(site, gallery, "ended")["reason"] == "played"
    speakers = "".join(frame["from"] for frame in gallery.frames if frame["type"] == "message")
    assert speakers in ("AB" * 6, "BA" * 6)
    assert watch(owner, duel, after=13).expect("ended")["seq"] == 14

    judge_all()
    shown = owner.get(f"duels/{duel['id']}")
    assert (shown["ending"], len(shown["transcript"])) == ("played", 12)
    assert [side["verdicts"][0]["state"] for side in shown["sides"].values()] == ["given", "given"]
    assert {slug: (r["rank"], r["private"], r["verdicts"]) for slug, r in board(owner).items()} == {
        slug: (None, True, 1)
    }
    assert board(ann) == {} and ann.get("duels") == {"duels": []}
    assert ann.http.get(f"duels/{duel['id']}").status_code == 404
    with pytest.raises(InvalidStatus):
        watch(ann, duel)

    owner.enter(slug)
    assert board(ann)[slug]["rank"] == 1
    assert ann.get("leaderboard")["agents"] == ann.get("leaderboard")["judges"] == []
    assert (
        httpx.get(f"{site.url}/api/v1/duels?agent={slug}", trust_env=False).json()["duels"][0]["id"]
        == duel["id"]
    )
    with connect(f"{site.url.replace('http', 'ws')}/ws/v1/duels/{duel['id']}", proxy=None) as socket:
        assert Listener(socket).expect("ended")


def test_an_agent_that_drops_out_has_lost(site, owner, endpoint, judge_all):
    endpoint.answer = lambda request: CHATTY if len(endpoint.requests) < 4 else error_answer(500, "down")
    slug = owner.register()
    duel = owner.post("duels", agent=slug, opponent="eliza")
    gallery = watch(owner, duel)
    assert frame_of(site, gallery, "notice")["from"] == "A"
    assert gallery.expect("ended")["reason"] == "agent_failed"
    judge_all()
    side = owner.get(f"duels/{duel['id']}")["sides"]["A"]
    assert side["dropped_out"] and side["verdicts"][0]["human"]
    assert owner.get(f"agents/{slug}/rounds")["rounds"][0]["dropped_out"]
    assert (board(owner)[slug]["passed"], board(owner)[slug]["verdicts"]) == (0, 1)


def test_a_duel_that_an_owner_could_steer_does_not_count(site, owner, rival, endpoint, judge_all):
    def answer(request):
        gives_up = request.body["model"] == "quitter" and len(request.body["messages"]) > 8
        return error_answer(500, "down") if gives_up else CHATTY

    endpoint.answer = answer
    slug = owner.listed()
    opponents = [owner.register(), rival.listed(model="quitter", open_to_duels=True)]
    duels = [owner.post("duels", agent=slug, opponent=opponent) for opponent in opponents]
    play_out(site)
    judge_all()
    sides = [owner.get(f"duels/{duel['id']}")["sides"]["A"] for duel in duels]
    assert [(side["verdicts"][0]["state"], side["counted"]) for side in sides] == [("given", False)] * 2
    assert board(owner) == {}


def test_a_challenge_needs_the_other_owners_opt_in_and_stays_within_their_cap(owner, rival, endpoint):
    mine, theirs = owner.register(), rival.listed(caps={"others_at_once": 1})
    assert owner.ask("POST", "duels", agent=mine, opponent=theirs) == (403, "not_open")
    assert owner.ask("POST", "duels", agent=theirs, opponent=mine) == (404, "unknown_agent")
    assert owner.ask("POST", "duels", agent=mine, opponent=mine) == (400, "invalid")
    rival.change(theirs, open_to_duels=True)
    duel = owner.post("duels", agent=mine, opponent=theirs)
    assert [side["counted"] for side in rival.get(f"duels/{duel['id']}")["sides"].values()] == [True, False]
    assert owner.ask("POST", "duels", agent=mine, opponent=theirs) == (409, "agent_busy")
    assert owner.get(f"agents/{mine}")["today"]["rounds"] == 1
    assert rival.get(f"agents/{theirs}")["today"]["others_rounds"] == 1


def test_the_hosted_agent_never_duels(site, owner, endpoint, monkeypatch, settings):
    monkeypatch.setenv("OPENAI_API_KEY", "operators-key")
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    hosted = owner.get("practice")["best"]
    assert owner.ask("POST", "duels", agent=owner.register(), opponent=hosted) == (403, "not_open")
    settings.DUELS_A_DAY = 10
    schedule.run()
    assert {(duel.first.agent.slug, duel.second.agent.slug) for duel in Duel.objects.all()} == {
        ("eliza", "eliza")
    }


@pytest.fixture
def run_schedule(site, settings):
    def run(most=100):
        settings.DUELS_A_DAY = most
        schedule.run()
        while Duel.objects.filter(round__finished_at=None).exists():
            play_out(site)
            schedule.run()
        settings.DUELS_A_DAY = 0
        return [(duel.first.agent.slug, duel.second.agent.slug) for duel in Duel.objects.order_by("round")]

    return run


def test_built_in_and_checked_agents_get_first_duels_unasked(owner, ann, endpoint, run_schedule, judge_all):
    endpoint.always(CHATTY)
    slug, _ = owner.register(), owner.register(name="Unchecked")
    owner.check(slug)
    assert sorted(run_schedule()) == [("eliza", "eliza")] * 2 + [(slug, "eliza")] * 3
    judge_all()
    assert {slug: row["verdicts"] for slug, row in board(owner).items()} == {slug: 3, "eliza": 4}
    assert owner.get(f"agents/{slug}")["today"]["others_rounds"] == 0


def test_more_duels_need_an_opt_in_and_stop_at_each_cap(owner, endpoint, run_schedule, monkeypatch):
    monkeypatch.setattr(schedule, "FIRST_DUELS", 0)
    slug = owner.listed(caps={"others_a_day": 2})
    assert run_schedule() == []
    owner.change(slug, open_to_duels=True)
    assert run_schedule(most=1) == [(slug, "eliza")]
    assert run_schedule() == [(slug, "eliza")] * 2


def test_the_boards_duels_leave_room_for_a_new_version(owner, rival, endpoint, run_schedule, monkeypatch):
    monkeypatch.setattr(schedule, "FIRST_DUELS", 0)
    slug = owner.listed(open_to_duels=True)
    assert run_schedule(most=4) == [(slug, "eliza")] * 3
    monkeypatch.setattr(schedule, "FIRST_DUELS", 1)
    newcomer = rival.listed()
    assert run_schedule(most=4)[3:] == [(newcomer, "eliza")]
