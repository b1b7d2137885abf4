"""An opinion's traits and highlights as JSON: the form in which they are stored and printed."""

from dataclasses import asdict
from typing import Any

from judges.protocol import Opinion


def explanation_of(opinion: Opinion) -> dict[str, Any] | None:
    if not (opinion.traits or opinion.highlights):
        return None
    return {
        "traits": [asdict(score) for score in opinion.traits],
        "highlights": [asdict(highlight) for highlight in opinion.highlights],
        "base": opinion.base,
    }
