import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.leaderboard.ratings import Verdict, fit, rank, wilson


def verdicts(witness, passed, failed, judges=1, **more):
    calls = [True] * passed + [False] * failed
    return [Verdict(f"j{n % judges}", witness, "machine", call, **more) for n, call in enumerate(calls)]


@pytest.mark.parametrize(("hits", "tries"), [(81, 263), (15, 148), (0, 20), (1, 29), (29, 29)])
def test_wilson_agrees_with_scipy(hits, tries):
    stats = pytest.importorskip("scipy.stats")
    assert wilson(hits, tries) == pytest.approx(
        tuple(stats.binomtest(hits, tries).proportion_ci(method="wilson"))
    )


@given(st.integers(1, 5000), st.data())
def test_an_interval_holds_its_own_estimate(tries, data):
    hits = data.draw(st.sampled_from([0, tries]) | st.integers(0, tries))
    low, high = wilson(hits, tries)
    assert 0 <= low <= hits / tries <= high <= 1


def test_nothing_fits_to_nothing():
    ratings = fit([])
    assert (ratings.agents, ratings.judges, ratings.people) == ([], [], None)


def test_an_agent_is_provisional_until_it_has_enough_verdicts_and_judges():
    rows = verdicts("few", 9, 20, 10) + verdicts("narrow", 10, 20, 9) + verdicts("enough", 10, 20, 10)
    assert {agent.name: agent.provisional for agent in fit(rows).agents} == {
        "few": True,
        "narrow": True,
        "enough": False,
    }


def test_agents_that_cannot_be_told_apart_share_a_rank():
    agents = fit(verdicts("weak", 5, 95) + verdicts("good", 55, 45) + verdicts("best", 60, 40)).agents
    assert [(agent.name, rank(agent.high, sorted(a.low for a in agents))) for agent in agents] == [
        ("best", 1),
        ("good", 1),
        ("weak", 3),
    ]


def test_one_lucky_verdict_does_not_top_the_judges():
    rows = [Verdict("lucky", "bot", "machine", False), *verdicts("bot", 8, 32)]
    assert [judge.name for judge in fit(rows).judges] == ["j0", "lucky"]


def test_an_ai_judge_is_ranked_and_moves_no_witness():
    rows = verdicts("bot", 1, 3)
    with_ai = fit([*rows, *verdicts("bot", 0, 50, judge_kind="machine")])
    assert with_ai.agents == fit(rows).agents
    assert [(judge.kind, judge.rate) for judge in with_ai.judges] == [("machine", 1), ("human", 0.75)]


def test_in_three_party_play_the_person_passes_when_the_agent_does_not():
    ratings = fit(verdicts("bot", 1, 3, rival="someone"))
    assert (ratings.agents[0].rate, ratings.people.rate, ratings.judges[0].rate) == (0.25, 0.75, 0.75)
