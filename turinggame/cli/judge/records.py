"""A finding, or a judge, as the JSON that `--json` prints. What a person reads is made from the same."""

from typing import Any

from judges import bench
from judges.exhibits import Exhibit
from judges.explanations import explanation_of
from judges.protocol import Judge, taken_by
from judges.scorecard.published import headline
from turinggame.cli.judge.judging import Finding
from turinggame.core.transcript import Transcript


def of_finding(finding: Finding) -> dict[str, Any]:
    opinion = finding.opinion
    record = {
        "file": finding.file,
        "p_human": opinion and float(opinion.p_human),
        "verdict": opinion and ("human" if opinion.p_human >= 0.5 else "machine"),
        "judge": finding.judge and finding.judge.slug,
        "status": finding.status,
        "reason": finding.reason,
    }
    explanation = (opinion and explanation_of(opinion)) or {}
    for highlight in explanation.get("highlights", ()):
        highlight["words"] = _words_at(highlight, finding.exhibit)
    return record | {key: value for key, value in explanation.items() if value not in (None, [])}


def of_judge(judge: Judge) -> dict[str, Any]:
    takes = sorted(taken_by(judge))
    return {
        "judge": judge.slug,
        "name": judge.name,
        "version": judge.version,
        "about": getattr(judge, "about", ""),
        "takes": takes,
        "default_for": [challenge for challenge in takes if bench.default_for(challenge) is judge],
        "held_out": {challenge: headline(judge.slug, challenge) for challenge in takes},
    }


def _words_at(highlight: dict[str, Any], exhibit: Exhibit | None) -> str | None:
    """A file's text is tidied before it is judged, so offsets alone would not find them."""
    if not isinstance(exhibit, Transcript):
        return None
    turn, start, end = (int(highlight[key]) for key in ("turn", "start", "end"))
    return "".join(exhibit.said_by("B")[turn : turn + 1])[start:end]
