import json
import shutil
from itertools import islice

import pytest

from judges.ngram.judge import NgramJudge
from judges.training import chitchat, fitting, local_chats
from tests.support.models import install_test_model
from tests.support.shared import shared_data
from turinggame.cli import main

TOPICAL = "topical-chat/conversations/valid_freq.json"


@pytest.fixture
def data(tmp_path):
    for name in ("topical-chat", "duo-wow", "synthetic-persona-chat"):
        shutil.copytree(shared_data(name), tmp_path / name, copy_function=shutil.copyfile)
    for folder in (path for path in tmp_path.rglob("*") if path.is_dir()):
        folder.chmod(0o700)
    return tmp_path


@pytest.fixture
def few_people(monkeypatch, conversations):
    monkeypatch.setattr(chitchat, "load", lambda: dict(islice(conversations.items(), 150)))


def test_it_trains_on_the_published_sets(data, few_people, monkeypatch, capsys):
    monkeypatch.setattr(fitting, "_WINDOWS_A_SOURCE", {"fit": 200, "validation": 50})
    for path in data.glob("topical-chat/conversations/*.json"):
        path.write_text(json.dumps(dict(islice(json.loads(path.read_bytes()).items(), 30))))
    assert main(["train", "--data", str(data), "--out", str(data / "new.npz"), "--quick"]) == 0
    judge, printed = NgramJudge(data / "new.npz"), capsys.readouterr().out
    names = [source["name"] for source in judge.card["sources"]]
    assert names == [source["name"] for source in NgramJudge().card["sources"]]
    assert all(f"| {name} " in printed for name in names)
    for human in (True, False):
        tallies = [row["first"]["8"] for row in judge.card["scores"]["accuracy"] if row["human"] == human]
        assert sum(tally["right"] for tally in tallies) > 0.6 * sum(tally["judged"] for tally in tallies)


def test_it_interviews_the_real_local_model(few_people, tmp_path, monkeypatch):
    install_test_model(tmp_path)
    monkeypatch.setenv("TURINGGAME_HOME", str(tmp_path))
    monkeypatch.setattr(local_chats, "_REPLIES", 2)
    assert main(["train", "--interview", "1", "--test-only", "--chats", str(tmp_path / "chats")]) == 0
    (record,) = local_chats.read(tmp_path / "chats" / "smollm2-135m.jsonl")
    assert (record.model, record.part) == ("SmolLM2 135M", "test")
    assert record.messages


def refusal(capsys, *arguments):
    assert main(["train", *map(str, arguments)]) == 2
    return capsys.readouterr().err.splitlines()[-1]


def test_mistakes_get_one_line(tmp_path, capsys):
    assert "no folder" in refusal(capsys, "--data", tmp_path / "absent")
    assert "valid_freq.json" in refusal(capsys, "--data", tmp_path)
    assert "--out" in refusal(capsys, "--data", tmp_path, "--out", tmp_path / "absent" / "w.npz")
    assert "no chats" in refusal(capsys, "--data", tmp_path, "--chats", tmp_path)
    assert "--interview" in refusal(capsys, "--data", tmp_path, "--test-only")
    assert "1 or more" in refusal(capsys, "--interview", 0)


@pytest.mark.parametrize(
    "content",
    [
        "",
        "{}",
        "[]",
        '{"a": {"content": [{"agent": "x"}]}}',
        '{"a": {}}',
        "version https://git-lfs.github.com/spec/v1",
    ],
)
def test_a_damaged_file_is_named_and_the_old_weights_stay(tmp_path, capsys, content):
    (tmp_path / TOPICAL).parent.mkdir(parents=True)
    (tmp_path / TOPICAL).write_text(content)
    (tmp_path / "w.npz").write_text("old")
    assert "valid_freq.json" in refusal(capsys, "--data", tmp_path, "--out", tmp_path / "w.npz")
    assert (tmp_path / "w.npz").read_text() == "old"
