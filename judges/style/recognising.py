"""Recognises a machine of the training data by its wording.

Wording says next to nothing of a stranger, so it counts only where the likeness is far beyond a person's.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from judges.style.wording import Uses
from judges.text.calibration import Floats

# In standard deviations of people's likeness, and the score that is lost for each one beyond.
_BAR, _GAIN = 4.5, 2.0
_RAREST_SHARE = 1e-4


def profile(table: Any) -> Floats:
    """The log of how much those chats use each slot, which is 0 for one that they never use."""
    use = table.sum(axis=0)
    return np.log1p(use / use.sum() / _RAREST_SHARE).astype(np.float16).astype(np.float32)


@dataclass(frozen=True)
class Recogniser:
    people: Floats
    # A row for each machine, then the mean and the standard deviation of people's likeness to it.
    machines: Floats
    usual_likeness: Floats
    likeness_spread: Floats

    @classmethod
    def fitted(cls, people: Floats, machines: Floats, peoples_table: Any, weight: Floats) -> "Recogniser":
        likeness = peoples_table @ (machines - people).T
        usual = np.average(likeness, axis=0, weights=weight)
        spread = np.sqrt(np.average((likeness - usual) ** 2, axis=0, weights=weight))
        return cls(people, machines, usual, spread + 1e-6)

    def scores(self, table: Any) -> Floats:
        """0, or less for a chat that is recognised."""
        return -_GAIN * self._beyond_the_bar(table @ (self.machines - self.people).T).max(axis=1).clip(0)

    def pulls(self, uses: Uses) -> Floats:
        """The chat's score, shared among the uses that are like the machine's."""
        likenesses = (self.machines[:, uses.slots] - self.people[uses.slots]) * uses.shares
        beyond = self._beyond_the_bar(likenesses.sum(axis=1))
        alike = likenesses[beyond.argmax()].clip(0)
        return -_GAIN * max(beyond.max(), 0) * alike / (alike.sum() or 1)

    def _beyond_the_bar(self, likeness: Floats) -> Floats:
        return (likeness - self.usual_likeness) / self.likeness_spread - _BAR
