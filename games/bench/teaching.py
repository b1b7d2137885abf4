"""What a judge has learnt from, and so may not be ranked on."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True)
class Taught:
    """Ids of users, `Agent`s and recorded sources."""

    users: Set[int] = frozenset()
    agents: Set[int] = frozenset()
    sources: Set[int] = frozenset()

    @classmethod
    def from_json(cls, stored: Mapping[str, list[int]]) -> "Taught":
        return cls(*(frozenset(stored[field.name]) for field in fields(cls)))

    def as_json(self) -> dict[str, list[Any]]:
        return {field.name: sorted(getattr(self, field.name)) for field in fields(self)}


@dataclass(frozen=True)
class Origin:
    """Where a witness comes from. No judge is ever shown it."""

    user: int | None = None
    agent: int | None = None
    source: int | None = None
    # What a judge's card might call it.
    corpora: tuple[str, ...] = ()

    def is_among(self, taught: Taught, card: Mapping[str, Any]) -> bool:
        return (
            self.user in taught.users
            or self.agent in taught.agents
            or self.source in taught.sources
            or not _plain(self.corpora).isdisjoint(_plain(card.get("corpora", ())))
        )


def _plain(names: Iterable[str]) -> set[str]:
    return {"".join(filter(str.isalnum, name.lower())) for name in names}
