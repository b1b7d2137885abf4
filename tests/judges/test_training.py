import asyncio
import json
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from agents.eliza import Eliza
from agents.witness import WitnessError
from judges.ngram.judge import NgramJudge
from judges.ngram.model import Model, ngrams
from judges.splits import chitchat_split
from judges.training import fitting, interviews, local_chats, report, saving, scoring
from judges.training.sources import PARTS, Chat, playable
from turinggame.core.errors import SetupError

SIZES = {"fit": 40, "validation": 15, "test": 100}


@pytest.fixture(scope="module")
def small(people):
    chats = tuple(chat for part, size in SIZES.items() for chat in people[0].of(part)[:size])
    persons = replace(people[0], chats=chats)
    return [persons, asyncio.run(interviews.eliza(persons))]


@pytest.fixture(scope="module")
def model(small):
    return fitting.fit(small)


def accuracy(model, sources):
    tallies = [scoring.tally(model, source, 4) for source in sources]
    return np.mean([tally["right"] / tally["judged"] for tally in tallies])


def test_the_split_never_moves():
    assert "".join(chitchat_split(f"sender-{number}")[1] for number in range(20)) == "eerrrellrrlelerlrrlr"
    counts = Counter(chitchat_split(str(number)) for number in range(5000))
    assert [round(counts[split] / 5000, 1) for split in ("train", "test", "play")] == [0.6, 0.2, 0.2]


def test_no_sender_is_in_two_parts_and_play_is_not_read(people):
    senders = {part: {chat.speaker for source in people for chat in source.of(part)} for part in PARTS}
    splits = {part: set(map(chitchat_split, senders[part])) for part in PARTS}
    assert splits == {"fit": {"train"}, "validation": {"train"}, "test": {"test"}}
    assert not senders["fit"] & senders["validation"]


def test_agents_are_scored_on_questions_that_they_did_not_train_on(people):
    silent = replace(people[0], chats=tuple(Chat("x", part, ("hi",)) for part in PARTS))
    asked = {
        part: {line for number in range(50) for line in interviews.script(silent, part, number, 8).lines}
        for part in PARTS
    }
    assert asked["test"] & (asked["fit"] | asked["validation"]) == {"hi"}


def test_contacts_and_what_a_round_would_refuse_are_dropped():
    said = ["call 555-010-0199", "add me on snapchat", "see example.com", "", "x" * 301, "it’s **fine**"]
    assert playable(said) == ("it's fine",)


def test_ngrams_are_those_of_scikit_learn():
    words = ["the", "cat", "and", "the", "0", "hats"]
    text = f" {' '.join(words)} "
    codes, starts, lengths = ngrams(words, frozenset(words))
    ours = [text[start : start + length] for start, length in zip(starts, lengths, strict=True)]
    assert sorted(ours) == sorted(CountVectorizer(analyzer="char", ngram_range=(2, 6)).build_analyzer()(text))
    assert len(set(zip(codes.tolist(), ours, strict=True))) == len(set(ours)) == len(set(codes.tolist()))


def test_the_words_pulls_add_up_to_the_regression(model):
    words = ["why", "do", "you", "zzqx", "say", "that", "you", "do"]
    counts = Counter(ngrams(words, model.evidence)[0].tolist())
    tf = np.array([1 + np.log(counts[code]) if code in counts else 0 for code in model.codes.tolist()])
    features = tf * model.idf
    intercept, scale, growth, offset = model.terms
    score = features @ model.weights / np.linalg.norm(features) + intercept
    base, pulls = model.weigh(words)
    assert base + pulls.sum() == pytest.approx(scale * len(words) ** growth * score + offset)
    assert pulls[3] == pytest.approx(0)


def test_it_learns_from_true_labels_and_not_from_shuffled_ones(small, model):
    chats = [chat for source in small for chat in source.chats]
    random.Random(0).shuffle(chats)
    shuffled = [replace(source, chats=tuple(chats[half::2])) for half, source in enumerate(small)]
    assert accuracy(model, small) > 0.85
    assert 0.38 < accuracy(fitting.fit(shuffled), shuffled) < 0.62


def test_the_test_part_has_no_say_in_the_weights_which_repeat_to_the_byte(small, model, tmp_path):
    blind = [replace(source, chats=(*source.of("fit"), *source.of("validation"))) for source in small]
    scores = scoring.scores(model, small, {})
    saving.save(tmp_path / "a.npz", model, small, scores)
    saving.save(tmp_path / "b.npz", fitting.fit(blind), small, scores)
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()
    assert accuracy(Model.load(tmp_path / "a.npz"), small) == accuracy(model, small)
    assert NgramJudge(tmp_path / "a.npz").version != NgramJudge().version


def test_one_class_alone_is_refused(small):
    with pytest.raises(SetupError, match="people and machines"):
        fitting.fit(small[:1])


def test_the_scores_show_up_a_judge_that_is_sure_everyone_is_human(small, model):
    credulous = replace(model, terms=np.array([0, 0, 0, 9]))
    scores = scoring.scores(model, small, {source.corpus: credulous for source in small})
    (band,) = scores["calibration_left_out"]
    assert (band["confidence"], band["right"]) == pytest.approx((0.95, 0.5))
    assert "95% sure, 50% right" in report.calibration_table(scores)
    assert report.accuracy_table(scores["accuracy"]).endswith("| 0% (0-4) 0/100 |")


async def record(path, people, count, recipe="one", witness=None):
    records = local_chats.record_more(path, witness or Eliza(), "M", recipe, people[0], ("fit", "test"))
    return [await anext(records) for _ in range(count)]


async def test_interviews_resume_and_only_the_newest_recipe_is_scored(people, tmp_path):
    path = tmp_path / "m.jsonl"
    first = await record(path, people, 2)
    path.write_text(path.read_text().rstrip())
    second = await record(path, people, 2, recipe="two")
    assert local_chats.read(path) == first + second
    (source,) = local_chats.sources(tmp_path)
    assert [chat.speaker for chat in source.chats] == ["fit/0", "fit/2", "test/3"]
    assert not source.human


async def test_a_dead_model_stops_the_interviews_and_loses_nothing(people, tmp_path):
    class Dead:
        async def reply(self, conversation):
            raise WitnessError("gone")

    kept = await record(tmp_path / "m.jsonl", people, 1)
    with pytest.raises(SetupError, match="no reply"):
        await record(tmp_path / "m.jsonl", people, 1, witness=Dead())
    assert local_chats.read(tmp_path / "m.jsonl") == kept


CHAT = {"model": "M", "recipe": "r", "part": "fit", "number": 0, "messages": ["café"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_chats_are_read_however_an_editor_saved_them(tmp_path, encoding):
    (tmp_path / "m.jsonl").write_bytes(f"\r\n{json.dumps(CHAT, ensure_ascii=False)}\r\n".encode(encoding))
    assert [record.messages for record in local_chats.read(tmp_path / "m.jsonl")] == [["café"]]


@pytest.mark.parametrize("fault", [{"part": "play"}, {"messages": "hi"}, {"messages": [1]}, {"number": "1"}])
def test_a_bad_chat_is_named_by_its_line(tmp_path, fault):
    (tmp_path / "m.jsonl").write_text(f"{json.dumps(CHAT)}\n{json.dumps(CHAT | fault)}\n")
    with pytest.raises(SetupError, match="Line 2 of"):
        local_chats.read(tmp_path / "m.jsonl")
