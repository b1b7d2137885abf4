"""One judge's retraining: split, learn, compare on the held-out side, and promote."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from games.bench import roster
from games.bench.teaching import Taught
from games.retraining.lessons import Lesson
from judges import promotion
from judges.learning import Learner
from judges.promotion import Contest, Split
from judges.protocol import NotNow
from turinggame.core.errors import GameError


@dataclass(frozen=True)
class Report:
    judge: str
    is_promoted: bool
    reason: str
    # By challenge: how many examples were on each side, and how the old and the new weights did.
    taught: Mapping[str, int] = field(default_factory=dict)
    held_out: Mapping[str, int] = field(default_factory=dict)
    contests: Mapping[str, Contest] = field(default_factory=dict)


def retrain(
    seated: roster.Seated, lessons: Mapping[str, Sequence[Lesson]], is_dry_run: bool = False
) -> Report:
    """It starts from the shipped weights each time, so a withdrawn consent leaves the next ones."""
    shipped, slug = seated.listed, seated.member.slug
    assert isinstance(shipped, Learner)
    in_use, known = seated.at_work()
    splits = {challenge: _split(own, known, shipped) for challenge, own in lessons.items()}
    usable = {challenge: split for challenge, split in splits.items() if not split.lack()}
    if not usable:
        fullest = max(lessons, key=lambda challenge: len(lessons[challenge]))
        return Report(slug, False, f"There is too little data ({fullest}). {splits[fullest].lack()}")
    taught = [example for split in usable.values() for example in split.taught]
    with TemporaryDirectory() as folder:
        path = Path(folder) / f"{slug}.npz"
        try:
            shipped.learn(taught, path)
            new = shipped.with_weights(path)
            contests = {
                name: promotion.contest(in_use, new, split.held_out) for name, split in usable.items()
            }
        except (NotNow, GameError) as error:
            return Report(slug, False, str(error))
        objection = promotion.objection_to(contests.values())
        if not (objection or is_dry_run):
            speakers = {example.speaker for example in taught}
            every = (lesson for name in usable for lesson in lessons[name])
            _promote(slug, path.read_bytes(), [each for each in every if each.example.speaker in speakers])
    return Report(
        slug,
        not (objection or is_dry_run),
        objection or "The new weights do better on the held-out speakers.",
        {name: len(split.taught) for name, split in usable.items()},
        {name: len(split.held_out) for name, split in usable.items()},
        contests,
    )


def _split(lessons: Sequence[Lesson], known: Taught, shipped: Learner) -> Split:
    card = getattr(shipped, "card", {})
    met = {lesson.example.speaker for lesson in lessons if lesson.origin.is_among(known, card)}
    return promotion.split([lesson.example for lesson in lessons], met)


def _promote(slug: str, weights: bytes, lessons: Iterable[Lesson]) -> None:
    origins = [lesson.origin for lesson in lessons]
    # By whole speakers, which covers their rounds and items, past and to come.
    taught = Taught(
        users={origin.user for origin in origins if origin.user},
        agents={origin.agent for origin in origins if origin.agent},
        sources={origin.source for origin in origins if origin.source},
    )
    roster.promote(slug, weights, taught)
