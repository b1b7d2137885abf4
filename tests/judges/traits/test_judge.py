import math
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from judges.exhibits import Speech, Turn
from judges.learning import Example, Learner
from judges.protocol import Abstention
from judges.traits import acoustics
from judges.traits.catalogue import EMOTION_MISMATCH, traits_for
from judges.traits.judge import TraitJudge
from tests.support.audio import pcm_of, samples_of, speech, spoken
from turinggame.core.audio.sound import RATE, seconds_of
from turinggame.core.transcript import Message, Transcript

JUDGE = TraitJudge()
ASKED = ("hi there", "what did you eat today", "are you a bot")


def chat(*replies):
    pairs = zip(ASKED, replies, strict=False)
    return Transcript(tuple(Message(*each) for pair in pairs for each in zip("AB", pair, strict=True)))


def clip(sound, words=None):
    return Speech((Turn("B", sound, words),))


@cache
def buzz(swing, seconds=4):
    """Even syllables, whose pitch swings this many semitones either way."""
    t = np.arange(seconds * RATE) / RATE
    phase = 2 * np.pi * np.cumsum(150 * 2 ** (swing * np.sin(2 * np.pi * 0.7 * t) / 12)) / RATE
    return pcm_of(0.1 * sum(np.sin(k * phase) / k for k in range(1, 12)) * np.sin(4 * np.pi * t) ** 2)


def scores(opinion):
    return {score.trait: score.score for score in opinion.traits}


CASUAL = chat("heyy", "Ummm, toast i think? kinda forgot lol", "nah man, i hate those things")
HELPFUL = chat(
    "Hello! How can I help you today?",
    "That’s a great question! I enjoy exploring various cuisines, particularly vibrant regional dishes.",
    "Thank you for asking. I am happy to assist. How can I help you today?",
)
CALL = Speech(
    (Turn("A", speech(2), "hello"), Turn("B", b""), Turn("B", buzz(0.5), "I love it, that's great"))
)


@pytest.mark.parametrize("exhibit", [CASUAL, HELPFUL, CALL, clip(speech(5))], ids=range(4))
def test_contributions_sum_to_the_logit_and_each_weak_trait_has_a_moment(exhibit):
    opinion, is_spoken = JUDGE.judge(exhibit), isinstance(exhibit, Speech)
    logit = math.log(opinion.p_human / (1 - opinion.p_human))
    assert opinion.base + sum(score.contribution for score in opinion.traits) == pytest.approx(logit)
    assert [*scores(opinion)] == [trait.key for trait in traits_for(is_spoken)]
    assert all((score.score is None) == (score.source is None) for score in opinion.traits)
    weak = {trait for trait, score in scores(opinion).items() if score is not None and score < 3}
    assert weak <= {each.trait for each in opinion.highlights if each.weight < 0}
    if is_spoken:
        lengths = [seconds_of(turn.sound) for turn in exhibit.spoken_by("B")]
    else:
        lengths = [len(text) for text in exhibit.said_by("B")]
    assert all(0 <= each.start < each.end <= lengths[each.turn] and each.note for each in opinion.highlights)


def test_a_reason_says_which_side_of_the_usual_a_score_is_on():
    assert "lower than usual" in JUDGE.judge(HELPFUL).reason
    assert "higher than usual" in JUDGE.judge(CASUAL).reason


def test_it_points_at_the_words_that_weighed():
    def marked(exhibit):
        said = exhibit.said_by("B")
        return {
            (each.trait, said[each.turn][each.start : each.end]) for each in JUDGE.judge(exhibit).highlights
        }

    assert JUDGE.judge(HELPFUL).p_human < 0.5 < JUDGE.judge(CASUAL).p_human
    assert {("fillers", "Ummm"), ("imprecision", "i think")} <= marked(CASUAL)
    assert ("sycophancy", "That’s a great") in marked(HELPFUL)


def test_capitals_and_punctuation_change_nothing():
    plain = ["".join(c for c in text.lower() if c.isalpha() or c == " ") for text in HELPFUL.said_by("B")]
    assert JUDGE.judge(chat(*plain)).traits == JUDGE.judge(HELPFUL).traits


def test_what_nothing_shows_is_not_measured():
    unheard, heard = scores(JUDGE.judge(clip(buzz(2)))), scores(JUDGE.judge(clip(buzz(2), "um I guess so")))
    tidy = scores(JUDGE.judge(clip(buzz(2), "It is a dog")))
    assert unheard["fillers"] is None and heard["fillers"] > tidy["fillers"]
    assert heard["memory"] is heard["logic"] is heard["accent"] is heard["pronunciation"] is None
    assert unheard["rhythm"] == heard["rhythm"] < 2


def test_pitch_is_measured_in_semitones_whatever_the_loudness():
    assert acoustics.measure(buzz(0)).measures["pitch_range"] < 0.2
    for sound in (buzz(4), pcm_of(samples_of(buzz(4)) / 8)):
        assert acoustics.measure(sound).measures["pitch_range"] == pytest.approx(7.6, abs=0.4)
    assert (
        scores(JUDGE.judge(clip(buzz(0))))["intonation"]
        < 2
        < 4
        < scores(JUDGE.judge(clip(buzz(7))))["intonation"]
    )


def test_soft_noise_between_words_is_found_as_a_breath():
    random, words = np.random.default_rng(0), samples_of(buzz(2, seconds=2))
    gap = np.pad(random.normal(0, 0.006, RATE * 3 // 10), RATE // 5)
    sound = np.concatenate([words, gap, words])
    [found] = acoustics.measure(pcm_of(sound + random.normal(0, 0.0005, len(sound)))).breaths
    assert found == pytest.approx((2.2, 2.5), abs=0.06)


@pytest.mark.parametrize(
    ("swing", "words", "is_flagged"),
    [(0.5, "I am so excited", True), (7, "I am so excited", False), (7, "I am sad and lonely", True)],
)
def test_words_and_voice_that_disagree_are_flagged(swing, words, is_flagged):
    flagged = {each.trait for each in JUDGE.judge(clip(buzz(swing), words)).highlights}
    assert (EMOTION_MISMATCH in flagged) == is_flagged


def test_a_real_voice_gets_a_chart_and_a_caution():
    opinion = JUDGE.judge(clip(spoken()[0]))
    assert sum(score is not None for score in scores(opinion).values()) == 6
    assert "tell little" in opinion.reason and "tell little" not in JUDGE.judge(CALL).reason


@pytest.mark.parametrize(
    ("exhibit", "reason"),
    [
        (Transcript(), "said nothing"),
        (chat("ok"), "too little"),
        (chat("🙂 ..."), "too little"),
        (chat("Ich habe heute überhaupt nichts gegessen, leider"), "English"),
        (chat("我今天吃了面条 你呢 朋友"), "English"),
        (Speech(), "No speech"),
        (clip(b"\1"), "No speech"),
        (clip(bytes(4 * RATE), "thanks for watching"), "No speech"),
        (clip(pcm_of(np.random.default_rng(0).normal(0, 0.1, 2 * RATE))), "No speech"),
        (clip(buzz(2), "Hoje eu não comi absolutamente nenhuma coisa"), "English"),
    ],
    ids=range(10),
)
def test_it_abstains_with_the_cause(exhibit, reason):
    verdict = JUDGE.judge(exhibit)
    assert isinstance(verdict, Abstention) and reason in verdict.reason


def test_it_learns_a_trait_from_players_and_keeps_the_rest(tmp_path):
    examples = [
        Example(
            clip(buzz(row % 7, 2)),
            row % 7 > 2,
            f"speaker {row}",
            "site",
            {"players": {"accent": [1 + row % 7 * 2 // 3]}},
        )
        for row in range(42)
    ]
    assert isinstance(JUDGE, Learner)
    JUDGE.learn([*examples, Example(CASUAL, True, "one", "site")], tmp_path / "new.npz")
    learnt = JUDGE.with_weights(tmp_path / "new.npz")
    before, flat, lively = (
        JUDGE.judge(clip(buzz(0))),
        learnt.judge(clip(buzz(0))),
        learnt.judge(clip(buzz(6))),
    )
    assert [score.source for score in flat.traits if score.trait == "accent"] == ["players"]
    assert scores(flat)["accent"] + 2 < scores(lively)["accent"]
    assert scores(flat) | {"accent": None} == scores(before)
    assert flat.p_human < 0.5 < lively.p_human
    assert learnt.judge(CASUAL) == JUDGE.judge(CASUAL)
    assert learnt.version != JUDGE.version and learnt.card["corpora"] == JUDGE.card["corpora"]


def test_listing_it_loads_no_numpy():
    code = "import sys, judges.traits.judge as j; j.TraitJudge().version; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
