from games.leaderboard import tasks
from games.leaderboard.boards import board
from games.leaderboard.refit import refit
from games.live import selectors
from games.live.models import AiVerdict, Round, Seat
from tests.support.players import Player, friends, strangers
from turinggame.accounts.services import user_with_token


def talk(site, *chairs):
    for chair in chairs:
        chair.say("hello there")
    site.wait(60, step=4)


def fresh(player, format="two_party"):
    refit()
    return player.get(f"leaderboard?format={format}")


def ai_says(agent, person):
    AiVerdict.objects.update(state="given", p_human=person)
    AiVerdict.objects.filter(witness__agent__isnull=False).update(p_human=agent)


def test_a_tossed_pair_is_published_only_when_both_have_judged(site, ann, ben, toss):
    toss(to_people=False)
    first, second = strangers(ann, ben)
    talk(site, first, second)
    first.judge(human=False)
    assert (selectors.results_revision(), fresh(ann)["verdicts"]) == (0, 0)
    second.judge(human=True)
    assert selectors.results_revision() == 1

    ai_says(agent=0.1, person=0.1)
    shown = fresh(ann)
    assert [(a["name"], a["passed"], a["verdicts"], a["provisional"]) for a in shown["agents"]] == [
        ("ELIZA", 1, 2, True)
    ]
    assert [(j["kind"], j["correct"], j["verdicts"], j["you"]) for j in shown["judges"]] == [
        ("machine", 2, 2, False),
        ("human", 1, 1, True),
        ("human", 0, 1, False),
    ]
    assert shown["you"]["name"] == ann.get("me")["name"]
    assert fresh(ann, "three_party")["verdicts"] == 0


def test_a_three_party_round_rates_the_agent_the_person_and_both_kinds_of_judge(site, ann, ben, puppet):
    judge, witness = strangers(ann, ben, "three_party")
    talk(site, judge, witness)
    agent = Seat.objects.get(agent__isnull=False).number
    judge.judge(pick="AB"[agent - 1])
    ai_says(agent=0.6, person=0.9)
    shown = fresh(ann, "three_party")
    assert (shown["agents"][0]["pass_rate"], shown["people"]["pass_rate"]) == (1, 0)
    assert [(j["kind"], j["accuracy"]) for j in shown["judges"]] == [("machine", 1), ("human", 0)]


def test_practice_invites_silent_and_void_rounds_stay_off_the_board(site, ann, ben, toss):
    toss(to_people=True)
    chairs = [ann.practise(), *friends(ann, ben, "two_party"), *strangers(ann, ben)]
    Round.objects.filter(kind="public").update(is_void=True)
    talk(site, *chairs)
    silent = strangers(ann, ben)
    for chair in chairs:
        chair.judge(human=True)
    site.wait(120)
    for chair in silent:
        chair.judge(human=True)
    reasons = [chair.result()["unrated_because"] for chair in [*chairs, *silent]]
    assert reasons == ["practice", *["invite"] * 2, *["void"] * 2, *["no_exchange"] * 2]
    assert fresh(ann)["judges"] == []


def test_a_forgotten_judge_leaves_the_board_and_their_verdict_stays(
    site, ann, ben, toss, django_assert_num_queries
):
    toss(to_people=True)
    chairs = strangers(ann, ben)
    talk(site, *chairs)
    for chair in chairs:
        chair.judge(human=True)
    assert len(fresh(ann)["judges"]) == 2
    with django_assert_num_queries(2):
        board("two_party")
    user_with_token(ben.token).delete()
    assert len(ann.get("leaderboard")["judges"]) == 1
    shown = fresh(ann)
    assert (len(shown["judges"]), shown["people"]["verdicts"]) == (1, 2)


def test_a_change_queues_one_refit_and_again_if_that_is_lost(site, ann, ben, toss, monkeypatch):
    queued = []
    monkeypatch.setattr(tasks.refit_boards, "apply_async", lambda **options: queued.append(options))
    toss(to_people=True)
    chairs = strangers(ann, ben)
    talk(site, *chairs)
    assert not queued
    for chair in chairs:
        chair.judge(human=True)
    site.wait_until(lambda: queued, step=1)
    tasks.queue_if_stale()
    assert len(queued) == 1
    site.wait_until(lambda: len(queued) == 2, step=5)


def test_an_unknown_format_is_named(site):
    answer = Player(site.url).http.get("leaderboard?format=solo")
    assert answer.status_code == 400 and "two_party or three_party" in answer.text
