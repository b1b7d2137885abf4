import json

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test.utils import CaptureQueriesContext

from games.bench.models import Member
from games.duels.models import Duel
from games.judging import backfills, selectors
from games.judging.models import ItemVerdict
from games.leaderboard.boards import board, duel_board
from games.leaderboard.refit import refit
from games.live.models import AiVerdict, Seat, Verdict
from judges.protocol import NO_EVIDENCE, Opinion
from judges.svm.judge import SvmJudge
from tests.games.judging.making import SAYS_MACHINE, StandIn, eliza, finished_round, judges_taking
from tests.games.recorded.stocking import Judge, stock_pairs
from tests.support.endpoints import refusal
from turinggame.core import clock

KEY = "sk-0123456789abcdefghij"
PAID = "operator/judges/outside-paid"


@pytest.fixture
def paid(operator, model):
    return operator.post("operator/judges", name="Paid", base_url=model.url, model="m", api_key=KEY)


def shown(operator):
    return operator.get("operator/judges")["judges"][-1]


def tried(operator):
    return json.loads(operator.call("post", f"{PAID}/try").getvalue())


def rated_round(**fields):
    person, agent = finished_round(**fields)
    facts = {"human": False, "confidence": 60, "correct": True, "rated": True, "given_at": clock.utcnow()}
    Verdict.objects.create(judge=person, witness=agent, **facts)


def test_an_added_judge_judges_with_its_key_which_is_never_shown_or_stored_plain(
    broker, operator, model, paid, client
):
    finished_round()
    broker.work()
    assert [request.headers["authorization"] for request in model.requests] == [f"Bearer {KEY}"] * 2
    given = AiVerdict.objects.filter(judge=paid["slug"]).values_list("p_human", "judge_version")
    assert [(round(p_human, 2), version) for p_human, version in given] == [(0.2, paid["version"])] * 2
    judge = shown(operator)
    assert (judge["used_today"], judge["daily_cap"], judge["endpoint"]["has_key"]) == (2, 200, True)
    site = judge["challenges"][0]["site"]
    assert (site["right"], site["accused"], site["provisional"]) == (0.5, 1, True)
    assert KEY not in str([judge, list(Member.objects.values())])
    for page in (client.get("/judges").text, client.get("/api/v1/judges").text):
        assert "Paid" in page and NO_EVIDENCE[-30:] in page and model.url not in page


def test_only_an_operator_may_look_or_change(paid):
    calls = [("get", "operator/judges"), ("post", "operator/judges"), ("patch", PAID), ("delete", PAID)]
    calls += [("post", f"{PAID}/try"), ("post", f"{PAID}/backfill"), ("delete", f"{PAID}/backfill")]
    guest = Judge()
    assert {guest.refusal(*call) for call in calls} == {(403, "forbidden")}


def test_bad_terms_name_their_field_and_change_nothing(operator, model, paid):
    for terms, cause in [
        ({"name": "stand in!"}, "name: That is too like “Stand-in”"),
        ({"name": KEY}, "name: This holds your key"),
        ({"base_url": "models.example", "api_key": ""}, "base_url: The base URL must start with"),
        ({"base_url": f"{model.origin}/other"}, "api_key: A key is kept for one address"),
        ({"senses": ["smell"]}, "Must be text or pictures or audio"),
        ({"senses": []}, "senses:"),
        ({"daily_cap": -1}, "daily_cap:"),
        ({"cap": 5}, "It takes only"),
    ]:
        answer = operator.call("patch", PAID, paused=True, **terms)
        assert answer.status_code in (400, 409) and cause in answer.json()["error"]["message"]
    assert shown(operator) == paid
    assert operator.refusal("patch", "operator/judges/stand-in", model="m") == (400, "invalid")
    assert operator.refusal("delete", "operator/judges/stand-in") == (409, "built_in")
    assert operator.refusal("patch", "operator/judges/nobody", paused=True) == (404, "not_found")


@pytest.mark.django_db(transaction=True)
def test_a_try_names_what_is_wrong_and_one_that_works_ends_an_outage(broker, operator, model, paid):
    model.always(refusal(401, f"Incorrect API key provided: {KEY}"))
    finished_round()
    broker.work()
    judge, (check,) = shown(operator), tried(operator)["checks"]
    assert (judge["waits_for"], judge["used_today"], check["ok"]) == ("outage", 0, False)
    assert "key" in check["detail"] and KEY not in check["detail"]
    assert judge["last_error"]["message"] == check["detail"]

    model.always(SAYS_MACHINE)
    Member.objects.filter(slug=paid["slug"]).update(senses=["audio", "pictures", "text"])
    assert [check["ok"] for check in tried(operator)["checks"]] == [True] * 3
    broker.work()
    assert not AiVerdict.objects.exclude(state="given").exists()


def test_an_offline_site_does_not_wait_for_a_judge_that_lacks_its_model(
    operator, seated, monkeypatch, tmp_path
):
    monkeypatch.setenv("TURINGGAME_HOME", str(tmp_path))
    seated.append(SvmJudge())
    assert judges_taking("conversation") == seated[:1]
    assert "download nothing" in selectors.for_operators()[1]["last_error"]["message"]
    monkeypatch.setenv("TURINGGAME_OFFLINE", "0")
    assert judges_taking("conversation") == seated


def test_a_key_that_can_no_longer_be_opened_is_an_outage(broker, operator, model, paid, settings):
    settings.SECRET_KEY = "another secret key"
    finished_round()
    broker.work()
    assert model.requests == [] and "Enter the key again" in shown(operator)["last_error"]["message"]


def test_a_backfill_shows_its_progress_can_be_stopped_and_goes_on_from_there(
    broker, operator, seated, monkeypatch
):
    monkeypatch.setattr(backfills, "_BATCH", 3)
    for _ in range(4):
        finished_round()
    finished_round(rounds_open=2)
    stock_pairs("conversation", 1)
    seated.append(new := StandIn("new"))
    path = "operator/judges/new/backfill"
    assert operator.post(path)["backfill"] == {"state": "running", "done": 0, "total": 12}
    new.answer = RuntimeError("A bug.")
    for task, pk in [(task, pk) for task, pk in broker.sweep()][-2:]:
        task(pk)
    broker.sweep()
    operator.call("delete", path)
    broker.work()
    assert (shown(operator)["backfill"], len(new.seen)) == ({"state": "cancelled", "done": 2, "total": 12}, 2)

    operator.post(path), operator.call("delete", path)
    assert shown(operator)["challenges"][0]["site"]["failed"] == 2

    new.answer = Opinion(0.5, "")
    operator.post(path)
    broker.work(), broker.work()
    assert shown(operator)["backfill"] == {"state": "done", "done": 12, "total": 12}
    assert [rows.objects.filter(judge="new", state="given").count() for rows in (AiVerdict, ItemVerdict)] == [
        8,
        4,
    ]
    assert len(new.seen) == 14


def test_a_judge_keeps_its_row_under_a_new_name_and_a_removed_one_passes_nothing_on(
    broker, operator, model, paid
):
    def ranked():
        refit()
        return {j["name"]: j["verdicts"] for j in board("two_party")["judges"] if j["kind"] == "machine"}

    rated_round()
    broker.work()
    operator.call("patch", PAID, name="Dear")
    rated_round()
    broker.work()
    assert ranked() == {"Stand-in": 2, "Dear": 2}
    rated_round()
    assert operator.call("delete", PAID).status_code == 204
    assert Member.objects.get(slug=paid["slug"]).sealed_key == ""
    assert (
        operator.post("operator/judges", name="Paid", base_url=model.url, model="m")["slug"] != paid["slug"]
    )
    broker.work()
    assert ranked() == {"Stand-in": 3}
    assert set(AiVerdict.objects.values_list("judge_name", flat=True)) == {"Stand-in", "Dear (removed)"}


def test_a_judge_that_hears_is_on_the_voice_board_unless_it_trained_on_the_agent(broker, seated):
    seated[:] = [StandIn("ear", ("speech",)), StandIn("knows-eliza", ("speech",), corpora=["ELIZA"])]
    seated.append(StandIn("knows-its-voice", ("speech",), corpora=["piper"]))
    rated_round(medium="voice")
    broker.work()
    refit()
    judges = board("two_party", medium="voice")["judges"]
    assert [judge["name"] for judge in judges if judge["kind"] == "machine"] == ["Ear"]


def test_a_side_of_a_duel_counts_once_however_many_judges_read_it(broker, seated):
    seated += [StandIn("second"), StandIn("third")]
    seated[1].answer = seated[2].answer = Opinion(0.7, "")
    first, _ = finished_round(kind="duel", unrated_because="duel")
    Seat.objects.filter(pk=first.pk).update(user=None, agent=eliza())
    counts = {"counts_for_first": True, "counts_for_second": True, "is_scheduled": True}
    Duel.objects.create(round=first.round, first=eliza(), second=eliza(), started_at=clock.utcnow(), **counts)
    broker.work()
    refit()
    assert [(agent["passed"], agent["verdicts"]) for agent in duel_board()["agents"]] == [(2, 2)]


def test_the_lists_make_as_many_queries_for_many_judges_and_verdicts_as_for_few(
    broker, operator, model, paid
):
    def queries():
        finished_round()
        broker.work()
        with CaptureQueriesContext(connection) as made:
            operator.get("operator/judges"), operator.get("judges"), broker.sweep()
        return len(made)

    few = queries()
    for name in ("Second", "Third"):
        operator.post("operator/judges", name=name, base_url=model.url, model="m")
    assert queries() == few


@pytest.mark.django_db(transaction=True)
def test_verdicts_of_the_released_schema_are_kept_and_those_owed_are_given(broker, ai):
    person, agent = finished_round()
    AiVerdict.objects.all().delete()
    released = ("live", "0005_voice_places")
    try:
        old = MigrationExecutor(connection).migrate([released]).apps.get_model("live", "AiVerdict")
        fields = {"judge": ai.slug, "judge_name": ai.name, "queue_at": clock.utcnow()}
        old.objects.create(witness_id=person.pk, state="given", p_human=0.8, reason="Then.", **fields)
        old.objects.create(witness_id=agent.pk, times_queued=2, **fields)
        old.objects.create(witness_id=agent.pk, state="given", p_human=0.1, **fields | {"judge": "ngram"})
    finally:
        latest = MigrationExecutor(connection)
        latest.migrate(latest.loader.graph.leaf_nodes())
    broker.work()
    kept = AiVerdict.objects.order_by("pk").values_list("p_human", "challenge", "is_trained_on")
    assert list(kept) == [
        (0.8, "conversation", False),
        (0.25, "conversation", False),
        (0.1, "conversation", True),
    ]
