from collections import Counter
from unittest.mock import patch

import pytest
from celery.exceptions import OperationalError as BrokerError

from games.bench import claims, giving, holds, queueing, roster, standing
from games.bench.chamber import Died
from games.bench.models import Member, Urgency
from games.bench.teaching import Taught
from games.judging import operating, tallies
from games.live import tasks
from games.live.models import AiVerdict, Clip, Entry, Match
from games.privacy import erasing
from judges.protocol import Abstention, NotNow, Opinion, TraitScore
from judges.scorecard import published
from tests.games.judging.making import StandIn, eliza, finished_round, judges_taking
from turinggame.core import clock
from turinggame.core.audio.sound import seconds_of
from turinggame.core.errors import SetupError


def states(**filters):
    return Counter(AiVerdict.objects.filter(**filters).values_list("state", "waits_for"))


def test_each_judge_that_takes_the_challenge_gives_a_verdict_on_each_witness(broker, seated):
    seated += [StandIn("ear", takes=("speech",)), StandIn("both", takes=("speech", "conversation"))]
    written, spoken = finished_round(), finished_round("voice")
    broker.work()
    given = AiVerdict.objects.filter(state="given", judge_version="3")
    assert (
        sorted(given.filter(witness__in=written).values_list("judge", flat=True))
        == ["both"] * 2 + ["stand-in"] * 2
    )
    assert (
        sorted(given.filter(witness__in=spoken).values_list("judge", flat=True)) == ["both"] * 2 + ["ear"] * 2
    )
    heard = [
        [(t.speaker, t.words, round(seconds_of(t.sound))) for t in speech.turns] for speech in seated[1].seen
    ]
    assert heard == [
        [("B", "hello", 1), ("A", "How do you do.", 2)],
        [("A", "hello", 1), ("B", "How do you do.", 2)],
    ]


def test_a_verdict_that_one_worker_has_claimed_is_not_asked_for_by_another(broker, ai):
    person, _ = finished_round()
    pk = person.ai_verdicts.get().pk

    def meanwhile(exhibit):
        tasks.give_ai_verdict(pk)
        return Opinion(0.9, "First.")

    ai.answer = meanwhile
    tasks.give_ai_verdict(pk)
    assert (len(ai.seen), person.ai_verdicts.get().reason) == (1, "First.")


def test_a_worker_that_stalls_past_its_lease_does_not_overwrite_the_one_that_took_over(broker, ai):
    person, _ = finished_round()

    def stalled(exhibit):
        ai.answer = Opinion(0.1, "Second to begin.")
        broker.work(after=claims.LEASE.total_seconds())
        return Opinion(0.9, "First to begin.")

    ai.answer = stalled
    tasks.give_ai_verdict(person.ai_verdicts.get().pk)
    assert person.ai_verdicts.get().reason == "Second to begin."


def test_verdicts_go_as_soon_as_a_broker_is_back(broker, ai):
    finished_round()
    with patch.object(tasks.give_ai_verdict, "delay", side_effect=BrokerError):
        for _ in range(5):
            with pytest.raises(BrokerError):
                broker.sweep(after=300)
    assert len(broker.sweep()) == 2


def test_a_verdict_that_keeps_killing_its_process_ends_as_failed(broker, ai):
    person, _ = finished_round()
    deaths = []

    def dying(docket, pk):
        deaths.append(pk)
        raise Died

    for _ in range(6):
        giving.give(tasks.ROUNDS, person.ai_verdicts.get().pk, dying)
    broker.work()
    assert (len(deaths), person.ai_verdicts.get().reason) == (3, giving.KEPT_DYING)
    assert states() == {("failed", ""): 1, ("given", ""): 1}


def test_an_outage_is_waited_out_with_one_call_at_a_time_and_spares_the_judges_other_challenges(broker, ai):
    ai.takes = ("conversation", "speech")
    ai.answer = lambda exhibit: (
        Opinion(0.5, "") if hasattr(exhibit, "turns") else NotNow("The model is away.")
    )
    for _ in range(5):
        finished_round()
    finished_round("voice")
    broker.work()
    assert (states(), len(ai.seen)) == ({("waiting", "outage"): 10, ("given", ""): 2}, 3)
    assert Member.objects.get().last_error == "The model is away."
    for _ in range(5):
        broker.work(after=300)
    assert (len(ai.seen), tallies.used_today()) == (8, {"stand-in": 2})

    ai.answer = Opinion(0.5, "")
    broker.work(after=300)
    broker.work(after=300)
    assert states() == {("given", ""): 12}


def test_one_exhibit_that_a_judge_cannot_get_through_does_not_stop_the_others(broker, ai):
    ai.answer = lambda chat: NotNow("Too slow.") if chat.said_by("B") == ["hello"] else Opinion(0.5, "")
    _, agent = finished_round()
    broker.work()
    broker.work(after=5)
    assert agent.ai_verdicts.get().state == "given"


def test_a_spent_cap_delays_verdicts_until_the_next_day_and_the_backlog_gets_half(broker, ai):
    operating.change(ai.slug, {"daily_cap": 4})
    for _ in range(2):
        finished_round()
    AiVerdict.objects.update(urgency=Urgency.BACKLOG)
    broker.work()
    assert states() == {("given", ""): 2, ("waiting", "cap"): 2}
    first, second = finished_round(), finished_round()
    broker.work()
    assert (states(witness__in=first), states(witness__in=second)) == (
        {("given", ""): 2},
        {("waiting", "cap"): 2},
    )
    broker.work(after=24 * 3600)
    assert states(witness__in=second) == {("given", ""): 2}


def test_what_yesterdays_cap_held_up_leaves_room_for_todays_rounds(broker, ai):
    operating.change(ai.slug, {"daily_cap": 4})
    for _ in range(5):
        finished_round()
    broker.work()
    broker.work(after=24 * 3600)
    today = finished_round()
    broker.work()
    assert states(witness__in=today) == {("given", ""): 2}


def test_a_verdict_that_always_times_out_cannot_spend_the_cap(broker, ai, monkeypatch):
    monkeypatch.setattr(giving, "_FREE_REFUSAL_SECONDS", 0)
    ai.answer = lambda chat: NotNow("Too slow.") if chat.said_by("B") == ["hello"] else Opinion(0.5, "")
    person, _ = finished_round()
    for _ in range(12):
        broker.work(after=300)
    assert len(ai.seen) == 3
    ai.answer = Opinion(0.5, "")
    broker.work(after=6 * 3600)
    assert person.ai_verdicts.get().state == "given"


def test_workers_that_both_saw_room_under_the_cap_cannot_both_take_it(broker, ai):
    operating.change(ai.slug, {"daily_cap": 1})
    first, second = (seat.ai_verdicts.get() for seat in finished_round())
    member = Member.objects.get()
    assert claims.take(tasks.ROUNDS, first, member)
    with pytest.raises(claims.CapSpent):
        claims.take(tasks.ROUNDS, second, member)
    second.refresh_from_db()
    assert (second.claim, second.attempts, holds.Holds().used) == ("", 0, {ai.slug: 1})


def test_a_pause_holds_what_waits_and_adds_nothing(broker, ai):
    finished_round()
    operating.change(ai.slug, {"paused": True})
    finished_round()
    broker.work()
    assert (states(), judges_taking("conversation")) == ({("waiting", "paused"): 2}, [])
    operating.change(ai.slug, {"paused": False})
    broker.work()
    assert states() == {("given", ""): 2}


def test_a_backlog_is_queued_a_little_at_a_time_and_a_fresh_round_at_once(broker, ai, monkeypatch):
    monkeypatch.setattr(queueing, "OUT_AT_ONCE", 3)
    for _ in range(5):
        finished_round()
    AiVerdict.objects.update(urgency=Urgency.BACKLOG)
    assert len(broker.sweep()) == len(broker.sweep()) == 3
    fresh = AiVerdict.objects.filter(witness__in=finished_round())
    assert {pk for _, pk in broker.sweep()[3:]} == {verdict.pk for verdict in fresh}


@pytest.mark.parametrize(
    ("answer", "stored"),
    [
        (Opinion(0.5, "a\0b\ud800"), ("given", "ab?")),
        (
            Opinion(0.5, "", (TraitScore("pauses", float("nan")),)),
            ("failed", "This judge failed on this round."),
        ),
    ],
)
def test_what_no_database_could_store_is_not_sent_to_one(broker, ai, answer, stored):
    ai.answer = answer
    finished_round()
    broker.work()
    assert set(AiVerdict.objects.values_list("state", "reason")) == {stored}


def test_an_erased_clip_or_message_gives_an_abstention(broker, ai):
    ai.takes = ("conversation", "speech")
    (speaker, _), (writer, _) = finished_round("voice"), finished_round()
    erasing.erase(speaker.clips.all())
    Entry.objects.filter(round=writer.round, seat=0).update(words=None)
    broker.work()
    assert states(witness__agent=None) == {("abstained", ""): 2}
    assert states(witness__agent=eliza()) == {("given", ""): 2}
    assert "hello" not in str(ai.seen)


def test_erasing_a_voice_erases_the_reasons_on_it_even_one_that_lands_later(broker, seated):
    seated[:] = early, late = StandIn("early", ("speech",)), StandIn("late", ("speech",))
    person, agent = finished_round("voice")
    late.answer = lambda speech: erasing.erase(Clip.objects.filter(seat=person)) or early.answer
    broker.work()
    assert list(person.ai_verdicts.values_list("state", "p_human", "reason")) == [("given", 0.25, None)] * 2
    assert all(verdict.reason for verdict in agent.ai_verdicts.all())


def test_no_count_or_error_moves_while_a_match_is_open(broker, ai, operator):
    before = operator.get("operator/judges"), operator.get("judges")
    answers = iter([RuntimeError("A bug."), Opinion(0.1, "")])
    ai.answer = lambda exhibit: next(answers)
    finished_round(rounds_open=2)
    broker.work()
    assert len(ai.seen) == 2
    assert (operator.get("operator/judges"), operator.get("judges")) == before
    Match.objects.update(rounds_open=0)
    (shown,) = operator.get("operator/judges")["judges"]
    assert (shown["used_today"], shown["challenges"][0]["site"]["failed"]) == (2, 1)


class Pupil(StandIn):
    def with_weights(self, weights):
        learnt = Pupil()
        learnt.version = weights.read_text()
        return learnt

    def learn(self, examples, out):
        raise NotImplementedError


def test_promoted_weights_judge_at_once_and_what_they_trained_on_does_not_score_them(broker, seated):
    seated[:] = [Pupil()]
    teacher = finished_round()[0].user
    broker.work()
    roster.promote("stand-in", b"second", Taught(users={teacher.pk}))
    finished_round(user=teacher)
    broker.work()
    roster.promote("stand-in", b"third", Taught(agents={eliza().agent_id}))
    finished_round(user=teacher), finished_round()
    broker.work()
    assert list(AiVerdict.objects.order_by("pk").values_list("judge_version", "is_trained_on")) == [
        *[("3", False), ("3", False)],
        *[("second", True), ("second", False)],
        *[("third", False), ("third", True), ("third", False), ("third", True)],
    ]
    tallies.refresh()
    tally = standing.tally_of("stand-in", "conversation")
    assert (tally.people, tally.machines, tally.trained_on) == (3, 2, 3)
    roster.demote("stand-in")
    assert judges_taking("conversation") == seated


def test_a_record_is_the_scorecards_until_the_site_has_enough_rated_verdicts(broker, ai, monkeypatch):
    monkeypatch.setattr(standing, "ENOUGH_OF_EACH", 2)
    monkeypatch.setattr(published, "headline", lambda slug, challenge: {"balanced": 0.9, "verdicts": 500})
    for fields in ({}, {"unrated_because": "practice"}, {"is_void": True}):
        finished_round(**fields)
    broker.work()
    tallies.refresh()
    assert standing.record_of(ai.slug, "conversation") == {"right": 0.9, "verdicts": 500, "from": "scorecard"}

    answers = iter([Opinion(0.9, ""), Opinion(0.1, ""), Abstention(""), Opinion(0.1, "")])
    ai.answer = lambda exhibit: next(answers)
    finished_round(), finished_round()
    broker.work()
    tallies.refresh()
    # Right on one person of two, and on three machines of three.
    assert standing.record_of(ai.slug, "conversation") == {"right": 0.75, "verdicts": 5, "from": "site"}


def test_a_restart_frees_the_claims_of_the_last_run(broker, ai):
    person, _ = finished_round()
    claims.take(tasks.ROUNDS, person.ai_verdicts.get(), Member(ai.slug))
    began = clock.now()
    tasks.forget_queue()
    broker.work()
    assert (states(), clock.now()) == ({("given", ""): 2}, began)


def test_a_setting_can_leave_built_in_judges_off_the_bench_and_a_misspelt_one_is_named(seated, settings):
    seated.append(StandIn("second"))
    settings.JUDGES = ["second"]
    roster.check_setting()
    assert judges_taking("conversation") == seated[1:]
    settings.JUDGES = ["second", "thrid"]
    with pytest.raises(SetupError, match=r"'thrid'\. The built-in judges are stand-in, second"):
        roster.check_setting()
