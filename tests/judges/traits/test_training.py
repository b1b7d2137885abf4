from dataclasses import replace

import pytest

from judges.exhibits import Speech, Turn
from judges.learning import Example
from judges.training.corpora import Dialogue
from judges.traits import corpora, training
from judges.traits.judge import TraitJudge
from judges.traits.tables import read_table
from tests.support.audio import speech
from turinggame.core.transcript import Message, Transcript

SAID = ("That is a wonderful and important point", "um yeah i guess lol")


@pytest.fixture
def small_corpora(monkeypatch):
    """In place of the public data, which takes minutes to measure."""

    def dialogue(row, text):
        chat = Transcript((Message("B", text),))
        return Dialogue(
            exhibit=chat, human=row % 2 == 1, speaker=str(row), source=f"chats {row % 4}", part="fit", name=""
        )

    chats = [dialogue(row, SAID[row % 2] + " the" * row) for row in range(48)]
    chats += [dialogue(49, "ok"), replace(dialogue(51, SAID[1]), source="for scoring", part="test")]
    clips = [
        Example(Speech((Turn("B", speech(2, row), SAID[0]),)), row % 2 == 1, str(row), f"clips {row % 4}")
        for row in range(44)
    ]
    monkeypatch.setattr(corpora.text_corpora, "dialogues", lambda data: chats)
    monkeypatch.setattr(corpora.voice_corpora, "examples", lambda data: clips)


def test_speech_takes_its_traits_of_words_from_typed_chats(small_corpora, tmp_path):
    training.train(tmp_path, tmp_path / "weights.npz", print)
    judge = TraitJudge(tmp_path / "weights.npz")
    typed, spoken = (
        next(score for score in judge.judge(exhibit).traits if score.trait == "fillers")
        for exhibit in (Transcript((Message("B", SAID[1]),)), Speech((Turn("B", speech(2), SAID[1]),)))
    )
    assert spoken.score == typed.score > 4
    assert spoken.contribution == pytest.approx(typed.contribution / 2)
    assert "chats-0" in judge.card["corpora"] and "for-scoring" not in judge.card["corpora"]


def test_trials_hold_every_example_and_a_control_for_each_challenge(small_corpora, tmp_path):
    trials = training.trials(tmp_path, print)
    chats, clips = (trial for trial in trials if trial.is_headline)
    assert (len(chats.outcomes), len(clips.outcomes)) == (50, 44)
    assert [each.speaker for each in chats.outcomes if each.p_human is None] == ["49"]
    assert all((each.p_human > 0.5) == each.human for each in chats.outcomes if each.p_human is not None)
    assert [trial.challenge for trial in trials if trial.judge == "control"] == ["conversation", "speech"]


def test_the_shipped_ratings_are_marked_as_a_models_and_hold_no_label():
    rows = read_table(corpora.MODEL_RATINGS).rows.values()
    assert len(rows) > 200 and all([*row.ratings] == ["model"] and row.human is None for row in rows)
