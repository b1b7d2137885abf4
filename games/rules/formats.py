"""A format is a value: who sits where, who hears whom, and for how long."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Role = Literal["judge", "witness", "spectator"]


@dataclass(frozen=True)
class Place:
    """One seat of a format. It hears the seats in `names`, and knows each by that name alone."""

    names: Mapping[int, str]
    judges: tuple[int, ...] = ()
    # A spectator is told who everyone is, and those that it hears are left to the AI judges.
    watches: bool = False
    # The site's questioner, which is no agent and no witness. Those that it hears are left to them too.
    asks: bool = False

    @property
    def on_trial(self) -> tuple[int, ...]:
        return tuple(self.names) if self.watches or self.asks else self.judges

    @property
    def role(self) -> Role:
        return "spectator" if self.watches else "judge" if self.judges else "witness"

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
    # Where set, the round ends with this many messages, or with the first that an agent fails to give.
    messages: int | None = None
    # Aloud, such a round ends with this much speech instead. Twice as many messages end it too.
    speech_seconds: float = 0
    # Where set, a questioner puts this many to one witness.
    questions: int = 0

    @property
    def witnesses(self) -> list[int]:
        return sorted({seat for p in self.places for seat in p.on_trial})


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
DUEL = Format(
    "duel",
    places=(Place({1: "partner"}), Place({0: "partner"}), Place({0: "A", 1: "B"}, watches=True)),
    seconds=300,
    verdict_seconds=0,
    messages=12,
    speech_seconds=30,
)
PROVE = Format(
    "prove",
    places=(Place({1: "judge"}), Place({0: "partner"}, asks=True)),
    seconds=900,
    verdict_seconds=0,
    questions=5,
)
QUESTIONER = "The questioner (AI)"
# Those that people play with each other.
FORMATS = {format.name: format for format in (TWO_PARTY, THREE_PARTY)}
ALL_FORMATS = {**FORMATS, DUEL.name: DUEL, PROVE.name: PROVE}
