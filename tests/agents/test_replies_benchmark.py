from pathlib import Path

import pytest

from agents.local.recipe import load_recipe
from benchmarks import replies

DATA = Path(replies.__file__).with_name("replies_data")


def test_scripts_read_the_same_however_they_were_saved(tmp_path):
    path = tmp_path / "scripts.txt"
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        path.write_bytes("# note\r\nhi \r\nça va\r\n \r\n\r\nyo".encode(encoding))
        assert replies.read_scripts(path) == [["hi", "ça va"], ["yo"]]


def test_a_label_is_kept_only_while_the_chat_is_the_same():
    earlier = [{"judge": "hi", "reply": reply, "label": "good"} for reply in "abc"]
    rows = [{"judge": "hi", "reply": reply, "label": None} for reply in "axc"]
    replies.keep_labels(rows, earlier)
    assert [row["label"] for row in rows] == ["good", None, None]


@pytest.mark.parametrize("run", ["light", "light-unaided"])
def test_the_published_runs_are_of_todays_recipe_and_of_the_held_out_scripts(run):
    header, rows = replies.read_run(DATA / f"{run}.jsonl")
    assert header["recipe"] == load_recipe().digest, "measure again, as docs/agents.md describes"
    scripts = replies.read_scripts(DATA / "held-out.txt")
    assert [row["judge"] for row in rows] == [line for script in scripts for line in script]
    assert all(row["label"] in replies.LABELS for row in rows)


def test_no_held_out_line_was_tuned_on():
    held_out, tuning = (
        {line for script in replies.read_scripts(DATA / name) for line in script}
        for name in ("held-out.txt", "tuning.txt")
    )
    assert not held_out & tuning
