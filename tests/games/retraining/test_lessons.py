from agents import roster
from games.live.models import Seat
from games.recorded.models import Paste
from games.retraining import lessons
from tests.games.judging.making import finished_round
from tests.support.players import friends, strangers
from turinggame.accounts import consent
from turinggame.accounts.models import Purpose
from turinggame.accounts.services import user_with_token


def agree(*players):
    for player in players:
        consent.give(user_with_token(player.token), Purpose.TRAIN)


def chat(first, second, toss, words):
    toss(to_people=True)
    mine, theirs = strangers(first, second)
    mine.say(f"{words} one"), theirs.say(f"{words} two")
    mine.judge(human=True), theirs.judge(human=True)
    return mine


def learnt():
    found = [lesson.example for lesson in lessons.gather("conversation", {})]
    return sorted((example.human, *example.exhibit.said_by("B")) for example in found)


def test_a_round_teaches_only_while_all_its_people_agree_and_did_then(site, ann, ben, toss):
    agree(ann)
    chat(ann, ben, toss, "before")
    agree(ben)
    assert learnt() == []

    mine = chat(ann, ben, toss, "after")
    assert learnt() == [(True, "after one"), (True, "after two")]

    Paste.objects.create(seat_id=mine.round_id)
    assert learnt() == [(True, "after two")]

    consent.withdraw(user_with_token(ann.token), Purpose.TRAIN)
    assert learnt() == []


def test_a_voice_teaches_only_with_a_consent_of_its_own(db):
    roster.sync_builtins()
    person, _ = finished_round("voice", rounds_open=1)
    for purpose, heard in ((Purpose.TRAIN, 0), (Purpose.VOICE, 0), (Purpose.TEACH, 2)):
        consent.give(person.user, purpose)
        Seat.objects.filter(pk=person.pk).update(consent=consent.standing(person.user))
        assert len(lessons.gather("speech", {})) == heard


def test_a_three_party_round_teaches_its_witnesses_once_it_is_over(site, ann, ben, puppet):
    agree(ann, ben)
    judge, witness = friends(ann, ben)
    judge.say("hello both"), witness.say("I am real")
    site.wait(300, step=10)
    assert learnt() == []
    judge.judge(pick="A")
    machine, person = learnt()
    assert machine[:2] == (False, "reply number 1") and person == (True, "I am real")
