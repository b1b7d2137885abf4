"""Recognises a kind of machine in the training data by its wording, with an expert for each kind.

Wording says next to nothing of a stranger, so an expert counts only beyond a bar that few people pass.
"""

from dataclasses import dataclass
from typing import Any

from judges.style.wording import Uses
from judges.text.calibration import Floats, log_length

# Steep, so that one sure expert outweighs the habits. Bounded, so that a site's examples can overrule it.
_GAIN, _MOST_LOST = 15, 6


@dataclass(frozen=True)
class Recogniser:
    # A row of slots for each expert.
    experts: Floats
    # Each one's bar for a chat of the usual length, and its rise with the log of the length.
    bars: Floats
    tilts: Floats

    def scores(self, table: Any, words: Floats) -> Floats:
        """0, or less for a chat that is recognised."""
        return _lost(self._beyond_the_bars(table @ self.experts.T, words[:, None]).max(axis=1))

    def pulls(self, uses: Uses, words: int) -> Floats:
        """The chat's score, shared among the uses that the surest expert holds against it."""
        likenesses = self.experts[:, uses.slots] * uses.shares
        beyond = self._beyond_the_bars(likenesses.sum(axis=1), words)
        alike = likenesses[beyond.argmax()].clip(0) + 1e-12
        return _lost(beyond.max()) * alike / alike.sum()

    def _beyond_the_bars(self, likeness: Floats, words: Floats | int) -> Floats:
        return likeness - self.bars - self.tilts * log_length(words)


def _lost(beyond: Floats) -> Floats:
    return -(_GAIN * beyond).clip(0, _MOST_LOST)
