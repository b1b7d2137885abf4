import asyncio
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.svm import SVC

from judges import weights
from judges.protocol import Opinion
from judges.scorecard.statistics import Sample
from judges.style import training
from judges.style.fitting import Trainer
from judges.style.judge import StyleJudge, judge_messages
from judges.style.model import measure
from judges.style.wording import table_of
from judges.svm import embeddings
from judges.svm import training as svm_training
from judges.svm.model import text_of, to_bytes, to_units
from judges.text.calibration import calibrate
from judges.text.reading import count_words, read
from judges.text.windows import from_sources
from judges.training import interviews, local_chats
from judges.training.shipped_pack import NAME as PACK
from judges.training.shipped_pack import large_model_sides
from judges.training.sources import PARTS
from tests.support.embeddings import install_embedding_model
from turinggame.core.errors import SetupError
from turinggame.core.models import embedding


def few(source, corpus, start=0, fit=12, test=40):
    sizes = {"fit": fit, "validation": 0, "test": test}
    chats = tuple(chat for part in PARTS for chat in source.of(part)[start : start + sizes[part]])
    return replace(source, name=corpus, corpus=corpus, chats=chats)


@pytest.fixture(scope="module")
def sources(people):
    persons = few(people[0], "people")
    eliza = asyncio.run(interviews.eliza(persons))
    (local,) = (source for source in local_chats.sources(local_chats.SHIPPED_CHATS) if "360M" in source.name)
    return [
        *(few(people[0], f"people {number}", start=100 * number, test=30) for number in range(3)),
        few(eliza, "eliza"),
        *(few(local, f"local {number}", start=12 * number, test=12) for number in range(2)),
    ]


def balanced(trial):
    sample = Sample(trial.outcomes)
    return sample.balanced(sample.weights())


def same(model, other):
    ours, theirs = model.to_arrays(), other.to_arrays()
    return all(np.allclose(ours[name], theirs[name], atol=1e-4) for name in ours)


def test_it_learns_from_true_labels_and_not_from_shuffled_ones(sources, monkeypatch):
    monkeypatch.setattr(training, "_RETYPED", {})
    headline, known = training.style_trials(sources)
    assert headline.is_headline
    assert {outcome.source for outcome in headline.outcomes} == {source.corpus for source in sources}
    assert balanced(known) > 0.8
    assert 0.4 < balanced(training.shuffled_trial(sources)) < 0.6


def test_neither_a_corpus_left_out_nor_the_test_part_has_a_say(sources, people):
    stranger = replace(few(people[1], "stranger"), human=False)
    blind = [replace(source, chats=tuple(source.of("fit"))) for source in sources]
    trainer = Trainer([*sources, stranger])
    model = Trainer(blind).without()
    assert same(trainer.without(["stranger"]), model)
    assert not np.allclose(trainer.without().usual, model.usual)


def test_the_habits_and_words_add_up_to_the_score_that_was_calibrated(sources):
    model = StyleJudge()._model
    readings = [read(chat.messages[:8]) for source in sources for chat in source.of("test")[:3]]
    weighings = [model.weigh(reading) for reading in readings]
    totals = [model.intercept + each.habit_pulls.sum() + each.word_pulls.sum() for each in weighings]
    words = np.array([count_words(reading) for reading in readings])
    assert totals == pytest.approx(model.scores(measure(readings), table_of(readings), words), abs=1e-4)
    assert any(each.word_pulls.any() for each in weighings)


def test_train_writes_weights_that_repeat_to_the_byte(sources, tmp_path, monkeypatch):
    only_scored = few(sources[0], "only scored", fit=0)
    monkeypatch.setattr(training, "all_sources", lambda data: [*sources, only_scored])
    for name in "ab":
        training.train(tmp_path, tmp_path / name, lambda step: None)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert weights.read_card(tmp_path / "a")["corpora"] == sorted(source.corpus_slug for source in sources)


def test_an_expert_catches_a_machine_whose_habits_are_a_persons(sources, people):
    mimic = replace(few(people[0], "mimic", start=300, fit=40), human=False)
    chats = (replace(it, messages=tuple(f"{text} cheers mate" for text in it.messages)) for it in mimic.chats)
    trainer = Trainer([*sources, mimic := replace(mimic, chats=tuple(chats))])

    def accused(model, source):
        answers = [judge_messages(model, chat.messages[:6]) for chat in source.of("test")]
        return np.mean([answer.p_human < 0.5 for answer in answers if isinstance(answer, Opinion)])

    assert accused(trainer.without(["mimic"]), mimic) < 0.3
    assert accused(trainer.without(), mimic) > 0.8
    assert accused(trainer.without(), sources[0]) < 0.25


def test_the_sealed_model_and_the_shipped_pack_are_scored_against_people_left_out(sources, monkeypatch):
    monkeypatch.setattr(training, "_RETYPED", {})
    sealed, pack = few(sources[3], "GPT-2", fit=0, test=5), few(large_model_sides(), "Claude", test=5)
    headline, _, *unseen = training.style_trials([*sources, sealed, replace(pack, name=PACK)])
    strangers = [outcome for outcome in headline.outcomes if outcome.human]
    for trial, corpus in zip(unseen, ["Claude", "GPT-2"], strict=True):
        assert [outcome for outcome in trial.outcomes if outcome.human] == strangers
        assert [outcome.source for outcome in trial.outcomes if not outcome.human] == [corpus] * 5


def test_calibration_needs_two_corpora_of_each_kind(sources):
    with pytest.raises(SetupError, match="two of each kind"):
        Trainer(sources[2:]).without()


def test_the_control_sees_through_tidy_typing_alone(sources):
    def retyped(source, retype):
        chats = tuple(replace(chat, messages=tuple(map(retype, chat.messages))) for chat in source.chats)
        return replace(source, chats=chats)

    tidy = [retyped(it, (lambda text: f"So {text}.") if it.human else str.lower) for it in sources]
    assert balanced(training.control_trial(tidy)) > 0.9


@pytest.mark.parametrize(("gap", "accused"), [(4, 0.023), (1, 0.1)])
def test_calibration_finds_the_true_odds_but_spares_nine_people_in_ten(gap, accused):
    chance = np.random.default_rng(0)
    human, words = np.arange(6000) % 2 == 0, chance.integers(5, 150, 6000)
    signal = chance.normal(np.where(human, gap / 2, -gap / 2))
    scores = 3 + signal + np.log(words)
    log_odds = calibrate(scores, words, human, np.ones(6000), 0.1).log_odds(scores, words)
    for people in (human, human & (words < 30)):
        assert np.mean(log_odds[people] < 0) == pytest.approx(accused, abs=0.025)
    if gap == 4:
        assert np.abs(expit(log_odds) - expit(gap * signal)).mean() < 0.01


def test_the_svms_arrays_answer_as_scikit_learn_does(sources, tmp_path, monkeypatch):
    install_embedding_model(tmp_path)
    monkeypatch.setenv("TURINGGAME_HOME", str(tmp_path))
    monkeypatch.setattr(embeddings.platformdirs, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(svm_training, "_MOST_WINDOWS", 30)
    model = svm_training.Trainer(sources).without()
    windows = from_sources(sources, 5)
    monkeypatch.setattr(embedding, "embed", lambda texts: pytest.fail("the cache was not used"))
    vectors = to_units(to_bytes(embeddings.cached([text_of(reading) for reading in windows.readings])))
    svc = SVC().fit(vectors, windows.human, len(vectors) * windows.weights(windows.without(())))
    assert model.scores(vectors) == pytest.approx(svc.decision_function(vectors), abs=0.01)
