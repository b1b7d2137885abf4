import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from scipy import stats

from agents.models import Registration
from games.live.models import Entry, Match
from games.reports.traits import people, report
from games.reports.traits.advice import ADVICE
from games.reports.traits.figures import Figure, Score
from games.reports.traits.serializers import TraitReportSerializer
from games.traits.models import Rating
from judges import bench, weights
from judges.traits.catalogue import TRAITS
from judges.traits.judge import SHIPPED_WEIGHTS, TraitJudge
from tests.games.owners.scored import scored
from tests.games.owners.test_duels import play_out
from tests.support.endpoints import chat_answer
from turinggame.accounts.models import User
from turinggame.cli.agents import traits as printing
from turinggame.cli.agents.terminal import Terminal

EAGER = "Absolutely! That is a great question, and I would be happy to help you with it."


@pytest.fixture
def slug(owner):
    return owner.register()


@pytest.fixture
def fetch(owner, slug):
    def get(**query):
        answer = owner.http.get(f"agents/{slug}/traits", params=query).json()
        assert TraitReportSerializer(answer).data == answer
        return answer

    return get


def playing():
    return Registration.objects.get().version


def crowd(count):
    first = User.objects.count()
    return [User.objects.create(name=f"person{first + n}") for n in range(count)]


def row(rater, trait):
    return next(each for each in rater["traits"] if each["trait"] == trait)


def test_one_duel_gives_an_owner_traits_to_mend_in_their_agents_own_words(
    site, owner, rival, slug, fetch, endpoint, judge_all, monkeypatch, capsys
):
    monkeypatch.setattr(bench, "installed", lambda: (TraitJudge(),))
    endpoint.always(chat_answer(EAGER))
    assert (fetch()["text"], fetch()["voice"]) == (None, None)
    owner.post("duels", agent=slug, opponent="eliza")
    play_out(site)
    judge_all()

    found = fetch()
    mend, (rater,) = found["text"]["mend"]["traits"], found["text"]["raters"]
    assert (rater["judge"], rater["rounds"], found["voice"]) == ("traits", [{"version": 1, "count": 1}], None)
    assert len(mend) == 3 and [each["cost"] for each in mend] == sorted(
        (e["cost"] for e in mend), reverse=True
    )
    assert all({moment["text"] for moment in each["moments"]} == {EAGER} for each in mend)
    printing.show(Terminal(False), found, site.url)
    printed = capsys.readouterr().out
    assert mend[0]["advice"] in printed and "[[" in printed and "model-labelled" in printed

    Entry.objects.update(words=None)
    assert [each["moments"] for each in fetch()["text"]["mend"]["traits"]] == [[]] * 3
    assert rival.ask("GET", f"agents/{slug}/traits") == (404, "unknown_agent")
    assert owner.ask("GET", f"agents/{slug}/traits?version=soon") == (400, "invalid")


def test_people_show_only_when_there_are_enough_and_each_counts_once(fetch):
    scored(playing(), fillers=2)
    keen, *others = crowd(5)
    for _ in range(6):
        scored(keen, fillers=5)
    for person in others[:3]:
        scored(person, fillers=3)
    for unseen in ({"kind": "prove"}, {"is_void": True}, {"medium": "voice"}):
        scored(others[3], fillers=1, round=unseen)
    scored(others[3], ("traits", "v0"), fillers=1)
    scored(others[3], fillers=3, memory=3, round={"rounds_open": 1})
    scored(playing(), fillers=4, memory=3, round={"rounds_open": 1})
    (rater,) = fetch()["text"]["raters"]
    assert (rater["people"], row(rater, "fillers")["people"]) == ("too_few", None)
    assert row(rater, "fillers")["versions"] == [
        {"version": 1, "mean": 2, "count": 1, "low": None, "high": None}
    ]
    assert (row(rater, "memory")["source_name"], row(rater, "memory")["versions"]) == ("not measured", [])

    Match.objects.update(rounds_open=0)
    (rater,) = fetch()["text"]["raters"]
    assert row(rater, "fillers")["people"] == {"mean": 3.4, "count": 5, "low": 2.29, "high": 4.51}
    assert (rater["people"], row(rater, "memory")["people"]) == ("site", None)


def test_the_people_in_a_judges_training_data_stand_in_for_that_version_alone(fetch, monkeypatch, tmp_path):
    figure = {"mean": 4.0, "spread": 0.5, "count": 100, "contribution": 0.1}
    card = weights.read_card(SHIPPED_WEIGHTS) | {"people": {"conversation": {"fillers": figure}}}
    weights.write(tmp_path / "weights.npz", weights.read_arrays(SHIPPED_WEIGHTS), card)
    judge = TraitJudge(tmp_path / "weights.npz")
    monkeypatch.setattr(people, "_shipped", lambda: judge)
    scored(playing(), ("traits", "older"), fillers=2)
    scored(playing(), ("traits", judge.version), fillers=3)
    current, older = fetch()["text"]["raters"]
    assert (current["people"], older["people"]) == ("training", "too_few")
    assert row(current, "fillers")["people"] == {"mean": 4, "count": 100, "low": 3.9, "high": 4.1}


def test_raters_and_versions_are_never_pooled(owner, slug, fetch):
    for number in range(1, 5):
        owner.change(slug, model="m" * number)
        seat = scored(playing(), fillers=number)
    scored(playing(), ("outside", "1"), weights={}, fillers=1.5)
    Rating.objects.create(witness=seat, about="partner", trait="fillers", value=5)
    owner.change(slug, model="never played")

    def means(**query):
        raters = fetch(**query)["text"]["raters"]
        return {
            r["judge"]: [(v["version"], v["mean"]) for v in row(r, "fillers")["versions"]] for r in raters
        }

    assert means() == {"traits": [(4, 4), (3, 3), (2, 2)], "outside": [(4, 1.5)], None: [(4, 5)]}
    assert row(fetch()["text"]["raters"][-1], "fillers")["source_name"] == "players' ratings"
    assert means(version=2) == {"traits": [(2, 2), (1, 1)]}
    assert fetch(version=5) == {"versions": [4, 3, 2, 1], "fewest_people": 5, "text": None, "voice": None}


def test_a_gap_is_weighed_by_the_verdict_and_a_small_one_is_called_noise(fetch):
    for person in crowd(5):
        scored(person, fillers=4, sycophancy=4, memory=3, logic=3, imprecision=2)
        scored(person, ("outside", "1"), weights={}, fillers=4, logic=4)
    scored(playing(), ("outside", "1"), weights={}, fillers=3, logic=1)
    assert [(e["trait"], e["cost"]) for e in fetch()["text"]["mend"]["traits"]] == [
        ("logic", None),
        ("fillers", None),
    ]

    for n in range(5):
        scored(
            playing(), text=f"I am glad, {n}", fillers=1, sycophancy=2.5, memory=2.8, logic=3.5, imprecision=2
        )
    mend = fetch()["text"]["mend"]["traits"]
    assert [(each["trait"], each["cost"], each["within_noise"]) for each in mend] == [
        ("sycophancy", 1.5, False),
        ("fillers", 0.3, False),
        ("memory", 0.1, True),
    ]
    assert [m["text"][m["start"] : m["end"]] for m in mend[0]["moments"]] == ["glad"] * 3
    assert "secret" not in str(fetch())


def test_more_rounds_take_no_more_queries_and_only_the_latest_count(slug, monkeypatch):
    monkeypatch.setattr(report, "_ROUNDS", 6)
    counts = []
    for rounds, score in ((1, 1), (6, 2)):
        for person in crowd(rounds):
            scored(person, fillers=4)
            scored(playing(), fillers=score)
        with CaptureQueriesContext(connection) as queries:
            found = report.report(Registration.objects.get())
        counts.append(len(queries))
    (own,) = row(found["text"]["raters"][0], "fillers")["versions"]
    assert (own["count"], own["mean"], counts[0]) == (6, 2, counts[1])


@pytest.mark.parametrize("count", [2, 3, 5, 6, 12, 100])
def test_an_interval_is_students(count):
    values = [1 + 4 * n / count for n in range(count)]
    exact = stats.t.ppf(0.975, count - 1) * stats.sem(values)
    assert Figure.of([*map(Score, values)]).margin == pytest.approx(exact, rel=0.01)


def test_every_trait_has_advice():
    assert ADVICE.keys() == TRAITS.keys()
