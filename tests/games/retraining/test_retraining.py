import json
import os
import random
from itertools import islice

import pytest
from chitchat_dataset import Dataset

from games.bench import roster
from games.recorded import pool
from games.recorded.models import Item, Pack, Source
from games.recorded.packs.shipped import install_shipped
from games.retraining import lessons
from judges import bench
from judges.ngram.judge import NgramJudge
from judges.style.judge import StyleJudge
from turinggame.cli import main
from turinggame.core import clock
from turinggame.core.transcript import Message, Transcript

TIC = "so yeah dude"


@pytest.fixture(autouse=True)
def _one_judge(monkeypatch):
    judges = (NgramJudge(), StyleJudge())
    monkeypatch.setattr(bench, "installed", lambda: judges)
    monkeypatch.setattr(os, "nice", lambda steps: 0)


@pytest.fixture(scope="module")
def lines():
    said = (part["text"] for chat in Dataset().values() for turn in chat["messages"] for part in turn)
    return list(islice((line for line in said if 20 < len(line) < 90 and line.isascii()), 5000))


@pytest.fixture
def retrain(db, capsys):
    def run(*flags):
        assert main(["retrain", "--judge", "style", "--json", *flags]) == 0
        return json.loads(capsys.readouterr().out)[0]

    return run


def install(lines, tic):
    """Its machines say what people say, with a tic that no shipped judge has met."""
    draw = random.Random(1)
    pack = Pack.objects.create(slug="tics", version="1", title="Tics", installed_at=clock.utcnow())
    for number in range(4):
        person, machine = (
            Source.objects.create(key=f"pack/tics/x/{kind}{number}", kind=kind, name=kind, pack=pack)
            for kind in ("human", "machine")
        )
        chats = [
            Transcript(
                tuple(
                    Message(speaker, f"{tic * (speaker == 'B')} {draw.choice(lines)}".strip())
                    for speaker in "ABABAB"
                )
            )
            for _ in range(40)
        ]
        witnesses = pool.Witness(person), pool.Witness(machine)
        new = [
            pool.NewItem(f"pack/tics/{number}-{n}/x", "conversation", chat, witnesses)
            for n, chat in enumerate(chats)
        ]
        pool.add(new, pack)
    Item.objects.update(is_active=True)
    pool.rematch()


def in_use():
    return roster.find("style").at_work()


def test_weights_that_do_better_are_promoted_and_not_ranked_on_what_they_learnt(retrain, lines):
    install(lines, TIC)
    shipped = in_use()[0].version

    assert not retrain("--dry-run")["is_promoted"] and in_use()[0].version == shipped

    report = retrain()
    contest = report["contests"]["conversation"]
    assert report["is_promoted"] and contest["new"]["balanced"] > contest["old"]["balanced"] + 0.1
    judge, taught = in_use()
    assert judge.version != shipped
    assert (
        40 * len(taught.sources)
        == report["taught"]["conversation"]
        == 320 - report["held_out"]["conversation"]
    )

    assert retrain()["reason"] == "The new weights are not clearly better."
    retrain("--reset")
    assert in_use()[0].version == shipped and not in_use()[1].sources


def test_labels_that_mean_nothing_promote_nothing(retrain, lines):
    install(lines, "")
    report = retrain()
    contest = report["contests"]["conversation"]
    assert contest["new"]["balanced"] == pytest.approx(0.5, abs=0.1)
    assert not report["is_promoted"]


def test_a_new_site_has_too_little_and_its_shipped_chats_teach_nothing(retrain):
    install_shipped()
    assert Item.objects.filter(deck="conversation").exists()
    assert retrain()["reason"].endswith("It needs 20 examples by people to learn from, and has 0.")


def test_an_imported_table_rates_speaker_b_apart_from_other_sources(db, lines):
    install(lines, TIC)
    found = lessons.gather("conversation", {"tics/0-0": {"imported": {"memory": [2]}}})
    (rated,) = [lesson.example for lesson in found if lesson.example.ratings]
    assert (rated.human, rated.ratings) == (False, {"imported": {"memory": [2]}})


def test_mistakes_are_named(db, tmp_path, capsys):
    (table := tmp_path / "ratings.csv").write_text("id,memory\ntics/9,3\n")
    assert main(["retrain", "--judge", "ngram"]) == main(["retrain", "--ratings", str(table)]) == 2
    unknown_judge, unknown_item = capsys.readouterr().err.splitlines()
    assert "Those that do: style" in unknown_judge and f"Line 2 of {table} rates 'tics/9'" in unknown_item
