import pytest

from games.live.models import Seat
from games.recorded.models import Set, Trial
from games.traits import asking
from games.traits.models import Rating
from games.traits.selectors import ratings_of_seats, ratings_of_sides
from judges.traits.catalogue import TRAITS
from tests.games.privacy.conftest import outcome
from tests.games.recorded.play.conftest import judge  # noqa: F401
from tests.games.recorded.stocking import Judge, stock_pairs
from tests.games.traits.test_item_reveal import chat, dealt, reveal  # noqa: F401
from tests.support.players import friends, strangers

# ruff: noqa: F811


def keys(sheet):
    return [trait["trait"] for trait in sheet["traits"]]


def rate(chair, **body):
    return chair.player.http.post(f"rounds/{chair.round_id}/ratings", json=body)


def sheet_of(chair):
    return chair.player.get(f"rounds/{chair.round_id}/ratings")


def test_a_rating_is_taken_only_before_the_reveal_and_published_only_after_the_match(site, ann, ben, toss):
    toss(to_people=True)
    mine, theirs = strangers(ann, ben)
    first, second, _ = asked = keys(sheet_of(mine))
    assert all(TRAITS[key].applies_to_text for key in asked)
    assert outcome(rate(mine, trait=first, value=2)) == "too_early"
    mine.say("hello"), theirs.say("hi")

    rate(mine, trait=first, value=2)
    given = rate(mine, trait=first, value=5).json()["given"]
    assert given == sheet_of(mine)["given"] == [{"about": "partner", "trait": first, "value": 5}]
    unasked = next(key for key in TRAITS if key not in asked)
    for wrong, named in [({"value": 6}, "value"), ({"value": 2.5}, "value"), ({"trait": unasked}, first)]:
        answer = rate(mine, **{"trait": second, "value": 3} | wrong)
        assert (answer.status_code, named in answer.json()["error"]["message"]) == (400, True)
    assert outcome(ben.http.post(f"rounds/{mine.round_id}/ratings", json=given[0])) == "not_found"

    mine.judge(human=True)
    assert [outcome(rate(mine, trait=key, value=1)) for key in (first, second)] == ["too_late"] * 2
    assert (ratings_of_seats([theirs.round_id]), sheet_of(theirs)["others"]) == ({}, [])
    theirs.judge(human=True)
    assert ratings_of_seats([theirs.round_id, mine.round_id]) == {theirs.round_id: {first: [5]}}
    assert [(o["about"], o["trait"], o["mean"]) for o in sheet_of(theirs)["others"]] == [("you", first, 5)]

    Seat.objects.get(pk=mine.round_id).user.delete()
    assert ratings_of_seats([theirs.round_id]) == {theirs.round_id: {first: [5]}}


def test_a_player_who_left_is_not_told_that_a_person_rated_them(site, ann, ben, toss):
    toss(to_people=True)
    mine, theirs = strangers(ann, ben)
    mine.say("hello"), theirs.say("hi")
    assert outcome(rate(theirs, trait=keys(sheet_of(theirs))[0], value=4)) == 200
    mine.do("leave"), theirs.judge(human=True)
    assert ratings_of_seats([mine.round_id]) and sheet_of(mine)["others"] == []


def test_only_a_judge_of_a_hidden_witness_rates(site, ann, ben, puppet):
    judge, witness = friends(ann, ben)
    judge.say("hello both"), witness.say("hi")
    person, trait = judge.expect("message", text="hi")["from"], keys(sheet_of(judge))[0]
    assert "Must be A or B" in rate(judge, trait=trait, value=4).text
    rate(judge, about=person, trait=trait, value=4)
    assert Rating.objects.get().witness_id == witness.round_id

    for chair in (witness, ann.practise()):
        assert (keys(sheet_of(chair)), outcome(rate(chair, trait=trait, value=1))) == ([], "nothing_to_rate")


def test_a_rating_of_a_swapped_speaker_reaches_their_side_and_the_next_player(judge, chat):
    path = dealt(judge, chat, size=6, is_swapped=True)
    trait, side = keys(judge.get(f"{path}/ratings"))[0], chat.sides.get(speaker="B").pk
    judge.post(f"{path}/ratings", about="A", trait=trait, value=4)
    assert ratings_of_sides([side]) == {}
    reveal(judge, path)
    assert judge.refusal("post", f"{path}/ratings", about="A", trait=trait, value=1) == (409, "too_late")
    assert (ratings_of_sides([side]), judge.get(f"{path}/ratings")["others"]) == ({side: {trait: [4]}}, [])

    later = Judge()
    path = dealt(later, chat, size=6)
    assert later.get(f"{path}/ratings")["others"] == []
    reveal(later, path)
    others = later.get(f"{path}/ratings")["others"]
    assert [(o["about"], o["trait"], o["mean"], o["count"]) for o in others] == [("B", trait, 4, 1)]

    Set.objects.filter(judge=judge.user).update(failed_check=True)
    assert ratings_of_sides([side]) == {}


def test_a_trials_sheet_is_the_same_for_a_person_a_machine_and_a_planted_item(judge):
    stock_pairs("conversation", 1)
    id = judge.start("conversation")["trial"]["id"]
    planted = {"item": None, "attention": {"shown": {"type": "item"}}}
    answers = []
    for swap in [*({"item": item} for item in Trial.item.get_queryset()), planted]:
        Trial.objects.update(**swap)
        Rating.objects.all().delete()
        sheet = judge.get(f"trials/{id}/ratings")
        rated = judge.post(f"trials/{id}/ratings", about="B", trait=keys(sheet)[0], value=2)
        answers.append((sheet, rated, judge.refusal("get", f"trials/{id}/verdicts")))
    assert answers == [answers[0]] * 3 and answers[0][1]["given"]


@pytest.mark.parametrize(
    ("deck", "count"), [("conversation", 9), ("speech", 18), ("speech_clip", 14), ("word", 0)]
)
def test_every_trait_that_applies_is_asked_in_time(deck, count):
    drawn = [asking.traits_of_trial(Trial(pk=f"trial{n}", set=Set(deck=deck))) for n in range(200)]
    assert len({trait.key for traits in drawn for trait in traits}) == count
    assert {len(set(traits)) for traits in drawn} == {min(count, 3)}
