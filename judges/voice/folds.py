"""Fits heads with whole corpora left out, and with no speaker on both sides."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import product

import numpy as np

from judges.splits import stable_fraction
from judges.voice.corpora import ENGINES, PEOPLE
from judges.voice.head import Head, Numbers, calibrated, equal_shares, fit


@dataclass(frozen=True)
class Clips:
    """A row for each clip. A clip in another room is another row, with the same key."""

    features: Numbers
    human: Numbers
    key: Numbers
    corpus: Numbers
    speaker: Numbers
    room: Numbers

    def where(self, chosen: Numbers) -> "Clips":
        return Clips(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def of(self, *corpora: str) -> Numbers:
        return np.isin(self.corpus, corpora)

    def apart_from(self, held: Numbers) -> "Clips":
        """What may be trained on: nothing in the voice of anyone held out, and no real room."""
        return self.where(~np.isin(self.speaker, self.speaker[held]) & (self.room != "real"))

    @property
    def shares(self) -> Numbers:
        return equal_shares(self.human.tolist(), self.corpus.tolist())


def trained(clips: Clips) -> Head:
    """Calibrated, and so given its threshold, on corpora left out of these clips alone."""
    people, engines = ([name for name in names if name in clips.corpus] for names in (PEOPLE, ENGINES))
    scores = np.full(len(clips.human), np.nan)
    for number in range(max(len(people), len(engines))):
        held = clips.of(people[number % len(people)], engines[number % len(engines)])
        scores[held] = _fitted(clips.apart_from(held)).log_odds(clips.features[held])
    scored = clips.where(is_scored := ~np.isnan(scores))
    return calibrated(_fitted(clips), scores[is_scored], scored.human, scored.shares)


def left_out(clips: Clips, groups: Sequence[Numbers]) -> Numbers:
    """The log odds of each group's clips, by a head trained without the group. NaN for other clips."""
    log_odds = np.full(len(clips.human), np.nan)
    for held in groups:
        log_odds[held] = trained(clips.apart_from(held)).log_odds(clips.features[held])
    return log_odds


def by_source(clips: Clips) -> Numbers:
    """With each pair of a `speech-` and a `tts-` corpus left out. A clip is scored in one of its folds."""
    draws = np.array([stable_fraction("fold", key) for key in clips.key])
    log_odds = np.full(len(clips.human), np.nan)
    for (row, people), (column, engines) in product(enumerate(PEOPLE), enumerate(ENGINES)):
        scored = clips.of(people) & ((draws * len(ENGINES)).astype(int) == column)
        scored |= clips.of(engines) & ((draws * len(PEOPLE)).astype(int) == row)
        log_odds[scored] = left_out(clips, [clips.of(people, engines)])[scored]
    return log_odds


def _fitted(clips: Clips) -> Head:
    return fit(clips.features, clips.human, clips.shares)
