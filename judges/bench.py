"""The built-in AI judges."""

from collections.abc import Sequence
from functools import cache

from judges.answers.judge import AnswerJudge, AnswerSvmJudge
from judges.ngram.judge import NgramJudge
from judges.protocol import Judge, taken_by
from judges.style.judge import StyleJudge
from judges.svm.judge import SvmJudge
from judges.traits.judge import TraitJudge
from judges.voice.judge import VoiceJudge

_STRONGEST_FIRST = ("style", "voice", "answers", "traits")


@cache
def installed() -> Sequence[Judge]:
    """Cheap to call: a judge loads its weights when it is first asked for a verdict."""
    return (
        NgramJudge(),
        StyleJudge(),
        TraitJudge(),
        SvmJudge(),
        VoiceJudge(),
        AnswerJudge(),
        AnswerSvmJudge(),
    )


def strongest_first() -> list[Judge]:
    places = {slug: place for place, slug in enumerate(_STRONGEST_FIRST)}
    return sorted(installed(), key=lambda judge: places.get(judge.slug, len(places)))


def default_for(challenge: str) -> Judge | None:
    return next((judge for judge in strongest_first() if challenge in taken_by(judge)), None)
