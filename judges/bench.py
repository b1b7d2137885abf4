"""The AI judges that give a verdict on every round."""

from collections.abc import Sequence
from functools import cache

from judges.ngram.judge import NgramJudge
from judges.protocol import Judge, taken_by


@cache
def installed() -> Sequence[Judge]:
    """Cheap to call: a judge loads its weights when it is first asked for a verdict."""
    return (NgramJudge(),)


def default_for(challenge: str) -> Judge | None:
    """The first judge that takes the challenge. The bench lists the strongest first."""
    return next((judge for judge in installed() if challenge in taken_by(judge)), None)
