"""The AI judges that give a verdict on every round."""

from collections.abc import Sequence
from functools import cache

from judges.ngram.judge import NgramJudge
from judges.protocol import Judge


@cache
def installed() -> Sequence[Judge]:
    """Cheap to call: a judge loads its weights when it is first asked for a verdict."""
    return (NgramJudge(),)
