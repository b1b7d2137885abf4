import json
from types import SimpleNamespace

from judges import bench, families
from judges.protocol import taken_by
from judges.scorecard import published
from judges.scorecard.page import page
from judges.scorecard.trials import Outcome, Trial
from tests.support.shared import PROJECT
from turinggame.cli import main


def test_the_page_in_the_docs_is_made_from_the_figures_that_ship():
    assert (PROJECT / "docs" / "scorecard.md").read_text(encoding="utf-8") == page(published.rows())


def test_each_judge_has_a_held_out_figure_and_a_control_for_all_that_it_takes():
    controlled = {row["challenge"] for row in published.rows() if row["judge"] == "control"}
    for judge in bench.installed():
        assert all(published.headline(judge.slug, challenge) for challenge in taken_by(judge)), judge.slug
        assert taken_by(judge) <= controlled


def test_scoring_one_family_keeps_the_others_and_says_what_it_missed(tmp_path, monkeypatch):
    outcomes = [Outcome("people", f"p{n}", True, 0.4 if n < 6 else 0.9) for n in range(50)]
    outcomes += [Outcome("engine", "e", False, 0.1)] * 50
    trial = Trial("voice", "speech", "a made-up fold", tuple(outcomes), True, 0.9, 0.1)
    monkeypatch.setattr(families, "training_of", lambda family: SimpleNamespace(trials=lambda *_: [trial]))
    out, figures = tmp_path / "page.md", tmp_path / "rows.json"
    files = ["--data", str(tmp_path), "--out", str(out), "--figures", str(figures)]
    assert main(["scorecard", "--only", "voice", *files]) == 0
    assert "| 0.940, 12.0% accused | **missed**: people accused |" in out.read_text()
    kept = [row for row in json.loads(figures.read_text()) if row["family"] != "voice"]
    assert kept == [row for row in published.rows() if row["family"] != "voice"]
