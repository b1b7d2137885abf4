import pytest

from games.recorded.models import Item, Set, Side, Trial
from tests.games.recorded.play.conftest import judge  # noqa: F401
from tests.games.recorded.spoken.making import stock_dialogue
from tests.games.recorded.stocking import Judge, stock
from tests.games.traits.opinions import marked, point_at, pointed
from turinggame.core import clock

# ruff: noqa: F811

LINES = ["um one", "two", "three", "um four", "five", "six", "um seven", "um eight"]


def dealt(judge, item, **cut):
    """A trial of that item, cut as the test says."""
    Item.objects.update(is_shown=True)
    game = Set.objects.create(judge=judge.user, deck=item.deck, started_at=clock.utcnow())
    trial = Trial.objects.create(
        set=game, step=0, judge=judge.user, item=item, shown_at=clock.utcnow(), **cut
    )
    clock.current.jump(10)
    return f"trials/{trial.pk}"


@pytest.fixture
def chat(judge):
    lines = [{"speaker": "AB"[at % 2], "text": text.capitalize()} for at, text in enumerate(LINES)]
    stock("conversation", lines, "human", "human")
    return Item.objects.get()


def reveal(judge, path):
    judge.post(f"{path}/verdict", speakers={"A": True, "B": True}, confidence=70)
    return judge.get(f"{path}/verdicts")


def test_verdicts_wait_for_the_players_own_and_keep_to_their_letters_and_their_cut(judge, chat):
    for side in chat.sides.all():
        point_at(side, "um")
    path = dealt(judge, chat, size=6, is_swapped=True)
    assert judge.refusal("get", f"{path}/verdicts") == (409, "not_revealed")

    shown = pointed(reveal(judge, path))
    assert {about: marked(verdict) for about, verdict in shown.items()} == {
        "A": [("um four", "um")],
        "B": [("um one", "um")],
    }
    assert shown["A"]["saw_more"] and shown["A"]["traits"]
    assert Judge().refusal("get", f"{path}/verdicts") == (404, "not_found")

    Item.objects.update(is_shown=False)
    withdrawn = pointed(judge.get(f"{path}/verdicts"))["A"]
    assert (withdrawn["state"], withdrawn["highlights"], withdrawn["reason"]) == ("given", [], None)


@pytest.mark.parametrize(
    ("slug", "reason", "size", "is_kept"),
    [
        ("ngram", 'It was "Um one".', 6, True),
        ("ngram", 'It was "um one" and "um seven".', 6, False),
        ("ngram", 'It was "um seven".', 8, True),
        ("a-language-model", "They spoke of the number seven.", 6, False),
        ("a-language-model", "They spoke of the number seven.", 8, True),
    ],
)
def test_a_reason_never_tells_of_what_was_cut(judge, chat, slug, reason, size, is_kept):
    point_at(chat.sides.get(speaker="A"), "um", reason=reason, judge=slug)
    verdict = pointed(reveal(judge, dealt(judge, chat, size=size)), slug)["A"]
    assert verdict["reason"] == (reason if is_kept else None)


def test_a_moment_is_on_the_excerpts_clock_and_ends_with_it(judge):
    item = stock_dialogue("human", "human", turns=(6, 7, 6, 7, 6, 7, 6))
    for side in item.sides.all():
        point_at(side, seconds=(2, 5))
    # From the second turn. The speaker who opened is now B, and is heard from 7.2 and from 20.6 s.
    path = dealt(judge, item, start=1, size=240, is_swapped=True)
    judge.post(f"{path}/verdict", human=True, confidence=70)

    [(about, verdict)] = pointed(judge.get(f"{path}/verdicts")).items()
    moments = [(each["audio"], each["start"], each["end"]) for each in verdict["highlights"]]
    assert (about, moments) == (
        "B",
        [(f"/api/v1/{path}/audio", 9.2, 12.2), (f"/api/v1/{path}/audio", 22.6, 24)],
    )
    assert Side.objects.get(verdicts__isnull=False).speaker == "A"
