import asyncio

import pytest

from agents.voice import site as speech_site
from agents.witness import WitnessError
from games.live.models import Round
from games.recorded.speech import harvesting
from judges.questioning import remarks
from tests.games.live.test_proving import proving
from tests.support.audio import speech
from turinggame.accounts import consent
from turinggame.accounts.models import Purpose
from turinggame.accounts.services import user_with_token

ANSWER = speech(1.5)


class Mouth:
    def __init__(self):
        self.said = []
        self.fault = None
        self.hangs = False

    async def say(self, text, seed):
        if self.hangs:
            await asyncio.Event().wait()
        if self.fault:
            raise self.fault
        self.said.append(text)
        return speech(1, seed=len(self.said))


@pytest.fixture(autouse=True)
def mouth(monkeypatch):
    mouth = Mouth()
    monkeypatch.setattr(speech_site, "mouth", lambda: mouth)
    return mouth


def questions(chair):
    return [frame for frame in chair.events if frame["type"] == "message" and frame["from"] == "judge"]


def test_questions_are_spoken_with_their_words_and_follow_what_was_heard(site, ann, mouth, captions):
    for purpose in Purpose:
        consent.give(user_with_token(ann.token), purpose)
    captions.hears = ["toast"]
    chair = proving(ann, medium="voice")
    (first,) = questions(chair)
    assert chair.expect("caption", of=first["seq"])["text"] == mouth.said[0]
    assert chair.fetch(first).headers["content-type"] == "audio/mpeg"
    chair.say_aloud(ANSWER)
    site.wait(1)
    assert chair.expect("question")["number"] == 1
    assert mouth.said[1].startswith(remarks.ON_FEW_WORDS)

    mouth.fault = WitnessError("The voice has stopped.")
    chair.say_aloud(ANSWER)
    site.wait(1)
    assert chair.expect("question")["number"] == 2
    assert questions(chair)[-1]["text"] and "audio" not in questions(chair)[-1]
    chair.do("finish")
    chair.expect("ended")
    assert [line["text"] for line in chair.result()["transcript"][:3]] == [
        mouth.said[0],
        "toast",
        mouth.said[1],
    ]
    assert harvesting.pair_of(Round.objects.get()) is None


@pytest.mark.parametrize("state", ["loading", "failed"])
def test_without_the_sites_speech_the_questions_are_text_and_nothing_waits(site, ann, monkeypatch, state):
    monkeypatch.setattr(speech_site, "status", lambda: speech_site.SpeechStatus(state, "Not now."))
    chair = proving(ann, medium="voice")
    for number in range(2, 6):
        chair.say_aloud(ANSWER)
        site.wait(1)
        assert chair.expect("question")["number"] == number
    chair.say_aloud(ANSWER)
    site.wait(1)
    assert chair.expect("ended")["reason"] == "answered"
    assert all(line["text"] and "audio" not in line for line in questions(chair))
    site.wait(0.1)
    assert Round.objects.get().finished_at is not None


def test_with_every_speech_place_taken_it_starts_in_text(site, ann, ben, monkeypatch):
    monkeypatch.setattr(speech_site, "status", lambda: speech_site.SpeechStatus("ready", places=1))
    assert ["audio" in questions(proving(player, medium="voice"))[0] for player in (ann, ben)] == [
        True,
        False,
    ]


def test_a_voice_that_is_too_slow_holds_up_one_question_only(site, ann, mouth):
    chair = proving(ann, medium="voice")
    mouth.hangs = True
    for number, seconds in ((2, 12), (3, 1)):
        chair.say_aloud(ANSWER)
        site.wait(seconds, step=1)
        assert chair.expect("question")["number"] == number
    assert ["audio" in line for line in questions(chair)] == [True, False, False]


def test_a_caption_that_never_comes_holds_up_no_question(site, ann, captions):
    captions.hears = [None]
    chair = proving(ann, medium="voice")
    chair.say_aloud(ANSWER)
    site.wait(10, step=1)
    assert chair.expect("question")["number"] == 2
