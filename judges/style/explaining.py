"""Says what weighed most in a verdict, and points at it."""

from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from judges.protocol import Highlight, Opinion
from judges.style import giveaways
from judges.style.cues import CUES, Spot
from judges.text.phrases import Places, heaviest, listed
from judges.text.reading import Reading

if TYPE_CHECKING:
    from judges.style.model import Weighing

_MOST_CUES, _MOST_SPOTS = 3, 3
# In log odds, and in standard deviations. Less is not worth naming.
_LEAST_PULL, _LEAST_UNUSUAL = 0.03, 0.3


def explained(
    p_human: float,
    messages: Sequence[str],
    reading: Reading,
    weighing: "Weighing",
    slope: float,
    tells: Sequence[tuple[Spot, float]],
) -> Opinion:
    sign = 1 if p_human >= 0.5 else -1
    words = [word for line in reading for word in line.words]
    places = Places(messages, [line.turn for line in reading for _ in line.words], words)
    pulls = (slope * weighing.word_pulls).tolist()
    named, highlights = [], []
    starts = list(accumulate((len(line.words) for line in reading), initial=0))
    if sign < 0 and tells:
        named.append((-sum(pull for _, pull in tells), giveaways.NAME))
        for (line, run), pull in tells:
            among_all = range(starts[line] + run.start, starts[line] + run.stop)
            highlights += places.highlight(among_all, pull, giveaways.NAME)
    if sign * sum(pulls) >= _LEAST_PULL:
        phrases = heaviest(words, pulls, towards_person=sign > 0)
        highlights += places.of_phrases(phrases, pulls)
        quoted = ", ".join(f'"{phrase.typed}"' for phrase in phrases)
        whose = "people's" if sign > 0 else "that of a machine it knows"
        named.append((sign * sum(pulls), f"wording like {whose} ({quoted})"))
    cues = zip(CUES, weighing.habits.tolist(), (slope * weighing.habit_pulls).tolist(), strict=True)
    telling = [each for each in cues if sign * each[2] >= _LEAST_PULL and abs(each[1]) >= _LEAST_UNUSUAL]
    for cue, value, pull in sorted(telling, key=lambda each: -sign * each[2])[:_MOST_CUES]:
        named.append((sign * pull, cue.less if cue.less and value < 0 else cue.more))
        spots = cue.find(reading) if value > 0 else ()
        for line, run in spots[:_MOST_SPOTS]:
            among_all = range(starts[line] + run.start, starts[line] + run.stop)
            highlights += places.highlight(among_all, pull / len(spots), cue.more)
    causes = [name for _, name in sorted(named, reverse=True)]
    return Opinion(p_human, _reason(p_human, causes), highlights=_apart(highlights))


def _reason(p_human: float, causes: list[str]) -> str:
    kind = "a person" if p_human >= 0.5 else "a machine"
    if not causes:
        return f"Nothing stood out, so this is only a lean towards {kind}."
    if abs(p_human - 0.5) < 0.15:
        return f"It was close, but {listed(causes)} tipped it towards {kind}."
    return f"What pointed most to {kind}: {listed(causes)}."


def _apart(highlights: Sequence[Highlight]) -> tuple[Highlight, ...]:
    """Of two that overlap, the earlier in the list stays."""
    kept: list[Highlight] = []
    for new in highlights:
        if not any(old.turn == new.turn and old.start < new.end and new.start < old.end for old in kept):
            kept.append(new)
    return tuple(kept)
