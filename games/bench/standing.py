"""How often each judge is right: on this site once it has enough verdicts, or else on the scorecard."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from judges.scorecard import published

# Of people, and of machines.
ENOUGH_OF_EACH = 30


@dataclass
class Tally:
    """One judge's verdicts on one challenge. Those that score it are rated, and not trained on."""

    judge: str
    challenge: str
    given: int = 0
    # Of the verdicts that score it.
    people: int = 0
    accused: int = 0
    machines: int = 0
    caught: int = 0
    # Of the others.
    trained_on: int = 0
    abstained: int = 0
    failed: int = 0
    waiting: int = 0

    @property
    def right(self) -> float | None:
        """Balanced accuracy, so that neither kind's numbers can carry it."""
        if not (self.people and self.machines):
            return None
        return (1 - self.accused / self.people + self.caught / self.machines) / 2

    @property
    def is_enough(self) -> bool:
        return min(self.people, self.machines) >= ENOUGH_OF_EACH


# Each web process keeps the latest count here, so that a reveal makes no query for it.
_known: dict[tuple[str, str], Tally] = {}


def remember(tallies: Iterable[Tally]) -> None:
    global _known
    _known = {(tally.judge, tally.challenge): tally for tally in tallies}


def tally_of(slug: str, challenge: str) -> Tally:
    return _known.get((slug, challenge)) or Tally(slug, challenge)


def record_of(slug: str, challenge: str) -> dict[str, Any] | None:
    tally = tally_of(slug, challenge)
    if tally.is_enough:
        return {"right": tally.right, "verdicts": tally.people + tally.machines, "from": "site"}
    held_out = published.headline(slug, challenge)
    return held_out and {"right": held_out["balanced"], "verdicts": held_out["verdicts"], "from": "scorecard"}
