"""Fits heads with whole corpora left out, and with no speaker on both sides."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import product

import numpy as np

from judges.splits import stable_fraction
from judges.voice.corpora import ENGINES, PEOPLE
from judges.voice.head import PENALTY, Head, Heads, Numbers, calibrated, equal_shares, fit
from judges.voice.site_voices import CORPUS as PIPER

# Of the people in corpora that were left out.
_MOST_ACCUSED, _MOST_ACCUSED_BY_EXPERT = 0.1, 0.02
# It need not carry over to other engines, and so may fit closely.
_EXPERT_PENALTY = 0.03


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


def trained(clips: Clips) -> Heads:
    has_piper = (clips.of(PIPER) & ~clips.human).any()
    # Brief clips made it accuse more people.
    general = _general(clips.where(clips.room != "brief"))
    return Heads(general, _expert(clips.where(clips.human | clips.of(PIPER))) if has_piper else None)


def with_voices_known(clips: Clips, folds: int) -> Numbers:
    """The log odds of people and of the site's voices, by heads that met neither that person nor line."""
    readers = clips.of(*PEOPLE)
    parts = _parts(np.where(readers, clips.speaker, clips.key), folds)
    log_odds = np.full(len(clips.human), np.nan)
    for part in range(folds):
        people, lines = readers & (parts == part), clips.of(PIPER) & (parts == part)
        heads = trained(clips.where(~lines).apart_from(people[~lines]))
        log_odds[people | lines] = heads.log_odds(clips.features[people | lines])
    return log_odds


def _parts(names: Numbers, count: int) -> Numbers:
    return np.array([int(count * stable_fraction("part", name)) for name in names])


def _expert(clips: Clips) -> Head:
    people = [name for name in PEOPLE if name in clips.corpus]
    parts, scores = _parts(clips.key, len(people)), np.full(len(clips.human), np.nan)
    for part, name in enumerate(people):
        held = clips.of(name) | (clips.of(PIPER) & (parts == part))
        scores[held] = _fitted(clips.where(~held), _EXPERT_PENALTY).log_odds(clips.features[held])
    return _calibrated(_fitted(clips, _EXPERT_PENALTY), clips, scores, _MOST_ACCUSED_BY_EXPERT)


def _calibrated(head: Head, clips: Clips, scores: Numbers, most_accused: float) -> Head:
    scored = clips.where(is_scored := ~np.isnan(scores))
    return calibrated(head, scores[is_scored], scored.human, scored.shares, most_accused)


def _general(clips: Clips) -> Head:
    """Calibrated, and so given its threshold, on corpora left out of these clips alone."""
    people, engines = ([name for name in names if name in clips.corpus] for names in (PEOPLE, ENGINES))
    scores = np.full(len(clips.human), np.nan)
    for number in range(max(len(people), len(engines))):
        held = clips.of(people[number % len(people)], engines[number % len(engines)])
        scores[held] = _fitted(clips.apart_from(held)).log_odds(clips.features[held])
    return _calibrated(_fitted(clips), clips, scores, _MOST_ACCUSED)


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


def _fitted(clips: Clips, penalty: float = PENALTY) -> Head:
    return fit(clips.features, clips.human, clips.shares, penalty)
