"""The trained judges of the five tasks."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from judges import weights
from judges.answers import fitting, sources, training
from judges.answers.features import CONTROL, RECIPES
from judges.answers.fitness import objection_to
from judges.answers.judge import AnswerJudge, AnswerSvmJudge
from judges.answers.model import Model
from judges.exhibits import Answered
from judges.learning import Example, Learner
from judges.protocol import Abstention, NotNow
from judges.scorecard.statistics import Sample
from tests.support.embeddings import install_embedding_model
from tests.support.shared import shared_data
from turinggame.core.answers import CAPTION, COLOR, FREE_VIEWING, OBJECT, WORD, Stimulus
from turinggame.core.errors import Invalid

BOTH = pytest.mark.parametrize("kind", [AnswerJudge, AnswerSvmJudge])


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    install_embedding_model(folder := tmp_path_factory.mktemp("home"))
    return folder


@pytest.fixture(autouse=True)
def _offline(tmp_path, monkeypatch):
    monkeypatch.setenv("TURINGGAME_HOME", str(tmp_path))
    monkeypatch.setenv("TURINGGAME_OFFLINE", "1")


@pytest.fixture
def embeddings(home, monkeypatch):
    monkeypatch.setenv("TURINGGAME_HOME", str(home))


def gazes(count, seed=0):
    """One kind wanders near the centre, and the other leaps about the frame."""
    random, examples = np.random.default_rng(seed), []
    for number in range(count):
        near = np.add((640, 512), random.normal(0, 60, (10, 2)).cumsum(axis=0))
        for points, human in ((near, True), (random.uniform(0, 1024, (10, 2)), False)):
            answered = Answered(
                FREE_VIEWING, Stimulus(f"{seed}-{number}"), FREE_VIEWING.read(points.tolist())
            )
            source = "people" if human else f"machine {number % 3}"
            examples.append(Example(answered, human, source, source))
    return examples


def colours(count):
    said = (("olive", True), ("navy blue", True), ("gray", False), ("black", False))
    return [
        Example(Answered(COLOR, Stimulus(str(number)), word), human, word, word)
        for number in range(count)
        for word, human in said
    ]


def balanced(outcomes):
    sample = Sample(outcomes)
    return sample.balanced(sample.weights())


def test_listing_them_loads_no_numpy():
    program = (
        "import sys; from judges.answers.judge import *"
        "; assert all(kind().takes and kind().version for kind in (AnswerJudge, AnswerSvmJudge))"
        "; assert 'numpy' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@BOTH
def test_it_takes_the_tasks_that_have_weights_and_abstains_on_the_rest(kind):
    judge = kind()
    assert isinstance(judge, Learner) and judge.takes == set(training.SHIPPED[judge.slug])
    assert judge.card["corpora"] == ["kreiman", "osie", "saliency"]
    assert "not been trained on the task word" in judge.judge(Answered(WORD, Stimulus("puppy"), "dog")).reason


@pytest.mark.parametrize(
    ("task", "answer", "cause"),
    [
        (CAPTION, "un gato duerme sobre una alfombra roja", "English"),
        (OBJECT, ("猫", "门"), "English"),
        (FREE_VIEWING, ((1, 2), (3, 4)), "4 looks"),
    ],
)
def test_it_abstains_on_another_language_or_too_few_looks(task, answer, cause):
    declined = AnswerJudge().judge(Answered(task, Stimulus("x"), answer))
    assert isinstance(declined, Abstention) and cause in declined.reason


def test_words_wait_for_the_embedding_model_and_gaze_needs_none():
    with pytest.raises(NotNow, match="TURINGGAME_OFFLINE"):
        AnswerJudge().judge(Answered(CAPTION, Stimulus("x"), "a cat on a mat"))
    assert 0.05 <= AnswerJudge().judge(gazes(1)[0].exhibit).p_human <= 0.95


def test_whether_a_lab_records_the_central_first_look_changes_nothing():
    seen = gazes(1)[0].exhibit
    moved = replace(seen, answer=((5, 5), *seen.answer[1:]))
    assert AnswerJudge().judge(moved) == AnswerJudge().judge(seen)


@BOTH
@pytest.mark.usefixtures("embeddings")
def test_the_shipped_weights_are_what_training_gives(kind):
    judge, examples = kind(), sources.papers_pool(shared_data("kreiman").parent, OBJECT)
    examples = [example for example in examples if not objection_to(example.exhibit)]
    table = fitting.Table.of(RECIPES[judge.slug], examples)
    model = fitting.fit(table)
    given = [judge.judge(example.exhibit).p_human for example in examples[:10]]
    assert given == pytest.approx(model.p_human(model.pulls(table.blocks))[:10], abs=0.02)


@BOTH
@pytest.mark.usefixtures("embeddings")
def test_learning_adds_a_task_and_leaves_the_others_alone(kind, tmp_path):
    old, gaze = kind(), gazes(1)[0].exhibit
    old.learn([*colours(10), *gazes(3)], tmp_path / "new.npz")
    new = old.with_weights(tmp_path / "new.npz")
    assert (new.takes, new.slug) == (old.takes | {"color"}, old.slug) and new.version != old.version
    olive, gray = (new.judge(Answered(COLOR, Stimulus("unseen"), word)) for word in ("olive", "gray"))
    assert gray.p_human < 0.3 < 0.7 < olive.p_human and "a machine" in gray.reason
    assert new.judge(gaze) == old.judge(gaze)
    assert all(array.dtype == np.float32 for array in weights.read_arrays(tmp_path / "new.npz").values())


def test_learning_mends_weights_that_were_wrong(tmp_path):
    old = AnswerJudge()
    taught, unseen = ([replace(each, human=not each.human) for each in gazes(30, seed)] for seed in (0, 1))
    old.learn(taught, tmp_path / "new.npz")
    before, after = (
        np.mean([(judge.judge(each.exhibit).p_human >= 0.5) == each.human for each in unseen])
        for judge in (old, old.with_weights(tmp_path / "new.npz"))
    )
    assert before < 0.7 and after > 0.9


def test_too_few_examples_teach_nothing(tmp_path):
    with pytest.raises(Invalid, match="No task has 20"):
        AnswerJudge().learn(gazes(19), tmp_path / "new.npz")
    assert not (tmp_path / "new.npz").exists()


def test_the_cosines_stand_in_for_the_papers_kernel():
    table = fitting.Table.of(RECIPES["answers-svm"], gazes(40))
    points, [design] = table.blocks[0].values, Model.blank(table.blocks).design(table.blocks)
    kernel = rbf_kernel(points, gamma=1 / (points.shape[1] * points.var()))
    assert np.abs(design @ design.T - kernel).mean() < 0.03
    exact = SVC().fit(points, table.human).decision_function(points)
    assert np.corrcoef(fitting.fit(table).pulls(table.blocks)[:, 0], exact)[0, 1] > 0.99


def test_held_out_scores_find_a_real_difference_and_none_in_lengths_or_shuffled_labels():
    examples = gazes(60)
    labels = np.random.default_rng(0).permutation([each.human for each in examples]).tolist()
    shuffled = [replace(each, human=human, source="") for each, human in zip(examples, labels, strict=True)]
    assert balanced(training.held_out(RECIPES["answers"], examples, hides_machines=False)) > 0.95
    assert balanced(training.held_out(CONTROL, examples, hides_machines=False)) == pytest.approx(0.5, abs=0.1)
    assert balanced(training.held_out(RECIPES["answers"], shuffled, False)) == pytest.approx(0.5, abs=0.13)


def test_no_fit_sees_the_stimuli_or_the_machine_that_it_judges(monkeypatch):
    seen = []

    def blank_fit(table):
        seen.append((frozenset(table.folds.tolist()), frozenset(table.machines)))
        return replace(Model.blank(table.blocks), bias=len(seen) / 100)

    monkeypatch.setattr(training, "fit", blank_fit)
    examples = gazes(30)
    for example, outcome in zip(examples, training.held_out(CONTROL, examples, True), strict=True):
        folds, machines = seen[round(100 * np.log(outcome.p_human / (1 - outcome.p_human))) - 1]
        assert fitting.fold_of(example.exhibit.stimulus.key) not in folds
        assert example.source not in machines
