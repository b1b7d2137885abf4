"""Whether weights learnt from a site should replace those in use: a split, and a contest on held-out data."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from judges.exhibits import Answered, challenge_of
from judges.learning import Example
from judges.protocol import Judge, Opinion, taken_by
from judges.scorecard.statistics import Sample
from judges.scorecard.trials import Outcome
from judges.splits import stable_fraction

HELD_OUT_SHARE = 0.3
# Of each kind, on each side of the split.
FEWEST_EXAMPLES = 20
LEAST_SURENESS = 0.95
# New weights may accuse more people than the old only up to this share.
MOST_ACCUSED = 0.1


@dataclass(frozen=True)
class Split:
    taught: tuple[Example, ...]
    held_out: tuple[Example, ...]

    def lack(self) -> str | None:
        for side, examples in (("to learn from", self.taught), ("held out", self.held_out)):
            for human, kind in ((True, "people"), (False, "machines")):
                if (count := sum(example.human == human for example in examples)) < FEWEST_EXAMPLES:
                    return f"It needs {FEWEST_EXAMPLES} examples by {kind} {side}, and has {count}."
        return None


@dataclass(frozen=True)
class Score:
    balanced: float
    accused: float
    loss: float
    abstained: int


@dataclass(frozen=True)
class Contest:
    old: Score
    new: Score
    # The share of resamples in which the new weights have the lower loss.
    sureness: float


def split(examples: Sequence[Example], known: Collection[str] = ()) -> Split:
    """By whole speakers. Those `known` to weights in use are never held out, as they would flatter them."""
    speakers: dict[bool, dict[str, int]] = {True: defaultdict(int), False: defaultdict(int)}
    for example in examples:
        speakers[example.human][example.speaker] += 1
    held = {speaker for counts in speakers.values() for speaker in _to_hold_out(counts, known)}
    return Split(
        tuple(each for each in examples if each.speaker not in held and _is_on_side(each, False)),
        tuple(each for each in examples if each.speaker in held and _is_on_side(each, True)),
    )


def contest(old: Judge, new: Judge, held_out: Sequence[Example]) -> Contest:
    before, old_score = _tried(old, held_out)
    after, new_score = _tried(new, held_out)
    gains = before.losses() - after.losses()
    sureness = np.mean([weights @ gains > 0 for weights in after.resampled_weights()])
    return Contest(old_score, new_score, float(sureness))


def objection_to(contests: Collection[Contest]) -> str | None:
    """Why the old weights stay, if they do. New ones must gain on one challenge, and lose on none."""
    if any(each.new.balanced < each.old.balanced for each in contests):
        return "The new weights are less accurate."
    if any(each.new.accused > max(each.old.accused, MOST_ACCUSED) for each in contests):
        return "The new weights accuse more people."
    if all(each.sureness < LEAST_SURENESS for each in contests):
        return "The new weights are not clearly better."
    return None


def _is_on_side(example: Example, is_held_out: bool) -> bool:
    """All answer the same stimuli, so those are split too."""
    if not isinstance(example.exhibit, Answered):
        return True
    return (stable_fraction("held out", example.exhibit.stimulus.key) < HELD_OUT_SHARE) == is_held_out


def _to_hold_out(counts: dict[str, int], known: Collection[str]) -> list[str]:
    total, held = sum(counts.values()), 0
    chosen = []
    for speaker in sorted(set(counts) - set(known), key=lambda name: stable_fraction("held out", name)):
        is_short = held < max(FEWEST_EXAMPLES, HELD_OUT_SHARE * total)
        if is_short and total - held - counts[speaker] >= FEWEST_EXAMPLES:
            chosen.append(speaker)
            held += counts[speaker]
    return chosen


def _tried(judge: Judge, examples: Sequence[Example]) -> tuple[Sample, Score]:
    """An abstention is a toss of a coin here, so no weights win by passing over the hard cases."""
    takes = taken_by(judge)
    answers = [
        judge.judge(each.exhibit) if challenge_of(each.exhibit) in takes else None for each in examples
    ]
    gave = np.array([isinstance(answer, Opinion) for answer in answers])
    tossed = [Outcome(example.source, example.speaker, example.human, 0.5) for example in examples]
    sample = Sample(
        [
            replace(outcome, p_human=answer.p_human) if isinstance(answer, Opinion) else outcome
            for outcome, answer in zip(tossed, answers, strict=True)
        ]
    )
    weights = sample.weights()
    balanced = float(weights @ np.where(gave, sample.right, 0.5))
    return sample, Score(
        balanced, sample.accused(weights), float(weights @ sample.losses()), int((~gave).sum())
    )
