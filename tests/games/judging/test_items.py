from functools import cache

from games.judging import asking, erasing, exhibits
from games.judging.models import ItemVerdict
from games.leaderboard.boards import challenge_board
from games.leaderboard.refit import refit
from games.privacy import speakers
from games.recorded import pool
from games.recorded.models import Item, Pack, Side, Source, Trial
from games.recorded.speech import items
from judges.protocol import Opinion
from tests.games.judging.making import StandIn, finished_round
from tests.games.recorded.stocking import Judge, source, stimulus, stock, stock_pairs
from tests.support.audio import speech
from turinggame.accounts import consent
from turinggame.accounts.models import Purpose
from turinggame.core.audio import decoding, pipeline
from turinggame.core.audio.sound import seconds_of


@cache
def dialogue():
    turns = [(speaker, pipeline.prepare(speech(seconds), 1)) for speaker, seconds in (("A", 14), ("B", 8))]
    return pipeline.join([(speaker, decoding.decode(clip.mp3)) for speaker, clip in turns], 1)


def stock_dialogue(key, person=None, **fields):
    first = pool.Witness(source("human"))
    if person:
        for purpose in consent.FOR_VOICE:
            consent.give(person.user, purpose)
        first, fields = (
            pool.Witness(first.source, person.user_id, Purpose.HEARD, person.pk),
            {"round_id": person.round_id},
        )
    witnesses = first, pool.Witness(source("machine"))
    pool.add([items.dialogue_item(key, dialogue(), witnesses, words=["hello", key], **fields)])
    return Item.objects.get(key=key)


def test_an_item_is_judged_when_it_is_dealt_and_counted_only_once_it_is_answered(broker, ai, operator):
    stock_pairs("conversation", 3)
    broker.work()
    assert ai.seen == []
    before, player = operator.get("operator/judges")["judges"][0]["challenges"], Judge()
    trial = player.post(f"sets/{player.start('conversation')['id']}/next")["trial"]
    broker.work()
    dealt = Trial.objects.get().item
    assert list(ItemVerdict.objects.values_list("side__item", "state")) == [(dealt.pk, "given")] * 2
    assert sorted(chat.messages[0].speaker for chat in ai.seen) == ["A", "B"]
    assert ai.seen[0].messages[0].text == trial["answer"][0]["text"] == "nice weather today"
    assert operator.get("operator/judges")["judges"][0]["challenges"] == before
    player.judge(trial)
    assert operator.get("operator/judges")["judges"][0]["challenges"][0]["site"]["given"] == 2


def test_a_new_judges_count_does_not_move_as_an_item_that_others_have_answered_is_dealt(
    broker, seated, operator
):
    stock_pairs("conversation", 3)
    player = Judge()
    player.judge(player.post(f"sets/{player.start('conversation')['id']}/next")["trial"])
    broker.work(after=60)
    seated.insert(0, StandIn("new"))
    asking.for_dealt(Trial.objects.get().item, "conversation")
    broker.work()
    assert ItemVerdict.objects.filter(judge="new", state="given").count() == 2
    assert operator.get("operator/judges")["judges"][0]["challenges"][0]["site"]["given"] == 0


def test_an_answer_comes_with_its_picture_and_speech_with_only_the_words_that_were_heard(broker):
    stock("color", "Teal", "human", on=stimulus("color"))
    answered = exhibits.of_side(Side.objects.get())
    assert (answered.task.name, answered.answer, answered.stimulus.picture()[:2]) == (
        "color",
        "teal",
        b"\xff\xd8",
    )

    packed, played = stock_dialogue("typed"), stock_dialogue("captioned", finished_round("voice")[0])
    turns = [exhibits.of_side(item.sides.get(speaker="A")).turns for item in (packed, played)]
    assert [(t.speaker, t.words, round(seconds_of(t.sound))) for t in turns[0]] == [
        ("B", None, 14),
        ("A", None, 8),
    ]
    assert [turn.words for turn in turns[1]] == ["hello", "captioned"]


def test_undealt_items_trickle_to_built_in_judges_alone_and_not_at_a_start(
    broker, ai, operator, model, monkeypatch
):
    monkeypatch.setattr(asking, "_SIDES_A_TRICKLE", 3)
    monkeypatch.setattr(asking, "_trickle_from", float("inf"))
    operator.post("operator/judges", name="Paid", base_url=model.url, model="m")
    stock_pairs("conversation", 2)
    Item.objects.filter(pk=Item.objects.first().pk).update(held_because="private", is_shown=False)
    asking.trickle()
    assert not ItemVerdict.objects.exists()
    monkeypatch.setattr(asking, "_trickle_from", 0)
    for judged in (3, 6, 6):
        asking.trickle(), asking.trickle()
        broker.work()
        assert len(ai.seen) == judged
    assert model.requests == []


def test_a_players_voice_never_goes_to_an_outside_model(broker, operator, model):
    added = operator.post("operator/judges", name="Ear", base_url=model.url, model="m", senses=["audio"])
    person, _ = finished_round("voice")
    own, packed = stock_dialogue("own", person), stock_dialogue("packed", is_b_only=True)
    asking.for_dealt(own, "speech")
    operator.post(f"operator/judges/{added['slug']}/backfill")
    broker.work()
    assert list(ItemVerdict.objects.values_list("side__item", "side__speaker")) == [(packed.pk, "B")]
    assert (len(model.requests), person.ai_verdicts.count()) == (1, 0)

    # Nor does it if a row is somehow made.
    ItemVerdict.objects.update(side=own.sides.first(), state="waiting", times_queued=0)
    broker.work(after=60)
    assert (len(model.requests), ItemVerdict.objects.get().state) == (1, "abstained")


def test_an_items_reasons_are_erased_with_it(broker, seated):
    seated[:] = [StandIn(takes=("speech",))]
    person, _ = finished_round("voice")
    own, packed = stock_dialogue("own", person), stock_dialogue("packed")
    asking.trickle_now()
    broker.work()
    quoting = ItemVerdict.objects.exclude(reason=None).values_list("side__item", flat=True)
    assert set(quoting.all()) == {own.pk, packed.pk}
    speakers.choose(person.user, Purpose.HEARD, False)
    assert set(quoting.all()) == {packed.pk}
    pool.erase(Item.objects.filter(pk=packed.pk))
    erasing.sweep()
    assert (set(quoting.all()), ItemVerdict.objects.filter(p_human=0.25).count()) == (set(), 4)


def test_a_decks_board_ranks_a_judge_on_what_it_never_trained_on_and_on_both_kinds(broker, seated):
    seated[:] = [
        StandIn("unseen", ("word",)),
        StandIn("seen-pack", ("word",), corpora=["made-up"]),
        StandIn("seen-machines", ("word",), corpora=["smallmodel"]),
    ]
    seated[2].answer = Opinion(0.9, "Everyone is a person.")
    stock_pairs("word", 10)
    pack = Pack.objects.get()
    Item.objects.update(pack=pack)
    for kind, id in (("human", "crowd"), ("machine", "small-model")):
        Source.objects.filter(kind=kind).update(pack=pack, key=f"pack/made-up/{kind}/{id}")
    player = Judge()
    player.play("word"), player.play("word")
    broker.work()
    refit()
    board = challenge_board("word")
    machines = Trial.objects.filter(item__kind="machine").count()
    assert 0 < machines < board["verdicts"] == 10
    assert [(j["name"], j["correct"], j["verdicts"]) for j in board["judges"] if j["kind"] == "machine"] == [
        ("Unseen", machines, 10)
    ]
    assert sum(agent["verdicts"] for agent in board["agents"]) == machines
