"""A format is a value: who sits where, who hears whom, and for how long."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Role = Literal["judge", "witness"]


@dataclass(frozen=True)
class Place:
    """One seat of a format. It hears the seats in `names`, and knows each by that name alone."""

    names: Mapping[int, str]
    judges: tuple[int, ...] = ()

    @property
    def role(self) -> Role:
        return "judge" if self.judges else "witness"

    @property
    def picks(self) -> bool:
        """Whether this seat chooses among witnesses, and so may also speak to one of them."""
        return len(self.judges) > 1

    def seat_named(self, name: str | None) -> int | None:
        return next((seat for seat, known_as in self.names.items() if known_as == name), None)


@dataclass(frozen=True)
class Format:
    name: str
    places: tuple[Place, ...]
    seconds: int
    verdict_seconds: int = 60

    @property
    def witnesses(self) -> list[int]:
        return sorted({seat for place in self.places for seat in place.judges})


TWO_PARTY = Format(
    "two_party",
    places=(Place({1: "partner"}, judges=(1,)), Place({0: "partner"}, judges=(0,))),
    seconds=120,
)
THREE_PARTY = Format(
    "three_party",
    places=(Place({1: "A", 2: "B"}, judges=(1, 2)), Place({0: "judge"}), Place({0: "judge"})),
    seconds=300,
)
FORMATS = {format.name: format for format in (TWO_PARTY, THREE_PARTY)}
