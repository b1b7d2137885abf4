"""Which traits to mend first."""

from dataclasses import dataclass

from games.reports.traits.figures import Figure

_MOST = 3


@dataclass(frozen=True, slots=True)
class Shortfall:
    trait: str
    own: Figure
    people: Figure | None

    @property
    def gap(self) -> float | None:
        return self.people.mean - self.own.mean if self.people else None

    @property
    def cost(self) -> float:
        """The gap times its weight, in log odds. A contribution is 0 midway between the two kinds."""
        return (self.people.contribution if self.people else 0) - self.own.contribution

    @property
    def is_within_noise(self) -> bool | None:
        return self.own.is_near(self.people) if self.people else None


def is_weighed(own: dict[str, Figure]) -> bool:
    return any(figure.contribution for figure in own.values())


def first_to_mend(own: dict[str, Figure], people: dict[str, Figure]) -> list[Shortfall]:
    """Where the rater's verdict gives the traits no weights, the widest gaps."""
    found = (Shortfall(trait, figure, people.get(trait)) for trait, figure in own.items())
    short = (each for each in found if (each.cost if each.gap is None else each.gap) > 0)
    return sorted(short, key=lambda each: (-each.cost, -(each.gap or 0), each.trait))[:_MOST]
