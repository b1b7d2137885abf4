import pytest

from games.live import tasks, tickets
from games.live.models import AiVerdict, Round, Seat
from games.live.serializers import TicketSerializer
from games.recorded import harvest
from games.recorded.models import Item
from games.rules.formats import QUESTIONER
from judges.questioning import remarks
from tests.support.site import eventually
from turinggame.accounts import consent
from turinggame.accounts.models import Purpose
from turinggame.accounts.services import user_with_token

ANSWERS = [
    "had some cold pizza around 2 i think",
    "nah that can't be right, come on",
    "honestly i would just get my coat and go",
    "it was my lunch, and a pretty sad one",
    "people who chew loudly on the bus, ugh",
]


def proving(player, **terms):
    chair = player.sit(player.ticket("prove", **terms))
    assert chair.expect("question")["number"] == 1
    return chair


def answer(site, chair, text):
    chair.say(text)
    site.wait(1)


def test_five_answers_lead_to_the_ai_judges_verdicts_and_to_nothing_else(site, ann):
    user = user_with_token(ann.token)
    for purpose in Purpose:
        consent.give(user, purpose)
    ticket = ann.ticket("prove")
    assert TicketSerializer(data=ticket).is_valid()
    assert (ticket["state"], ticket["kind"], ticket["format"]) == ("matched", "prove", "prove")
    chair = ann.sit(ticket)
    assert chair.started["agent"] == QUESTIONER
    for number, text in enumerate(ANSWERS, 1):
        assert chair.expect("question")["number"] == number
        answer(site, chair, text)
    assert chair.expect("ended")["reason"] == "answered"
    assert any('"cold pizza"' in line for line in chair.heard("judge"))

    own = Seat.objects.get(user=user)
    assert set(AiVerdict.objects.values_list("witness", flat=True)) == {own.pk}
    tasks.give_ai_verdict(AiVerdict.objects.get(judge="ngram").pk)
    result = chair.result()
    assert (result["rated"], result["unrated_because"]) == (False, "prove")
    assert (result["truth"], result["agent"], result["verdict"]) == ({}, None, None)
    assert {verdict["about"] for verdict in result["verdicts"]} == {"you"}
    assert "given" in [verdict["state"] for verdict in result["verdicts"]]

    assert set(own.consent) == {Purpose.PLAY, Purpose.VOICE}
    harvest.run()
    assert Round.objects.get().is_harvested and not Item.objects.filter(round__isnull=False).exists()
    assert "questioner" not in ann.http.get("directory").text


def test_the_verdict_can_be_had_early_and_the_next_game_has_other_questions(site, ann):
    chair = proving(ann)
    assert chair.ask("finish")["code"] == "too_early"
    assert chair.ask("say", text="see https://example.org")["code"] == "blocked"
    chair.say(ANSWERS[0])
    chair.do("finish", id="now")
    assert chair.expect("ended")["reason"] == "finished"
    assert chair.ask("finish", id="now")["type"] == "ack"
    assert chair.result()["transcript"][1]["text"] == ANSWERS[0]
    first, second = (each.heard("judge")[0].splitlines()[-1] for each in (chair, proving(ann)))
    assert first != second


def test_an_afterthought_joins_its_answer(site, ann):
    chair = proving(ann)
    chair.say("toast")
    answer(site, chair, "and a bit of old cheese")
    assert chair.expect("question")["number"] == 2


def test_silence_gets_one_nudge_and_then_a_verdict(site, ann):
    chair = proving(ann)
    answer(site, chair, ANSWERS[0])
    question = chair.expect("question")
    site.wait(110, step=10)
    assert chair.expect("question", number=2)["answer_by"] == question["answer_by"]
    assert chair.heard("judge")[-1] in remarks.NUDGES and len(chair.heard("judge")) == 3
    site.wait(11)
    assert chair.expect("ended")["reason"] == "silence"
    assert chair.result()["verdicts"]


@pytest.mark.parametrize("owes_a_question", [False, True])
def test_a_new_writer_and_a_new_socket_go_on_from_the_same_question(site, ann, owes_a_question):
    chair = proving(ann)
    answer(site, chair, ANSWERS[0])
    chair.expect("question", number=2)
    if owes_a_question:
        chair.say(ANSWERS[1])
    (writer,) = site.hosting._writers.values()
    site.call(writer.stop)
    site.wait_until(lambda: site.hosting._writers, step=2)
    chair.reconnect()
    if not owes_a_question:
        chair.say(ANSWERS[1])
    site.wait(1)
    for number in (3, 4, 5):
        chair.expect("question", number=number)
        answer(site, chair, ANSWERS[number - 1])
    assert chair.expect("ended")["reason"] == "answered"
    assert [frame["number"] for frame in chair.events if frame["type"] == "question"] == [1, 2, 3, 4, 5]
    assert any('"cold pizza"' in line for line in chair.heard("judge"))


def test_it_keeps_a_place_in_the_queue_and_leaving_shows_no_verdict(site, ann):
    queued = ann.ticket()
    chair = proving(ann)
    assert ann.get(f"tickets/{queued['id']}")["round"] is None
    chair.do("leave")
    assert chair.expect("ended")["reason"] == "left"
    assert ann.http.get(f"rounds/{chair.round_id}").json()["error"]["code"] == "no_verdict"
    eventually(lambda: not site.hosting._writers)


def test_it_has_the_limits_of_any_round(site, ann, monkeypatch):
    def refusal(**terms):
        error = ann.http.post("tickets", json={"format": "prove", **terms})
        return error.status_code, error.json()["error"]["message"]

    for terms in ({"invite": True}, {"agent": "eliza"}, {"practice": True}):
        status, message = refusal(**terms)
        assert status == 400 and "played alone" in message
    chair = proving(ann, seconds=30)
    assert [chair.ask("say", text="again").get("code") for _ in range(13)][-2:] == [None, "too_fast"]
    monkeypatch.setattr(tickets, "ROUNDS_AT_ONCE", 1)
    assert refusal()[0] == 429
    site.wait(30)
    assert chair.expect("ended")["reason"] == "time_up"
    consent.withdraw(user_with_token(ann.token), Purpose.PLAY)
    assert refusal()[0] == 403
