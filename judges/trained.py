"""What the judges that learn have in common: a weights file, its card, and a version."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

from judges import weights
from judges.protocol import PROTOCOL_VERSION
from turinggame.core.answers import CONVERSATION
from turinggame.core.errors import SetupError

Model = TypeVar("Model")


class TrainedJudge:
    protocol = PROTOCOL_VERSION
    slug: str
    takes = frozenset({CONVERSATION.name})
    # Rises with any change to the code that could alter an answer from the same weights.
    code_version: int

    def __init__(self, weights: Path) -> None:
        self._weights = weights

    @cached_property
    def card(self) -> dict[str, Any]:
        """What the weights record of themselves: their digest, and what they were trained on."""
        return weights.read_card(self._weights)

    @property
    def version(self) -> str:
        return f"{self.code_version}-{self.card['digest'][:10]}"

    def with_weights(self, weights: Path) -> Self:
        return type(self)(weights)

    def _load(self, from_arrays: Callable[[Mapping[str, Any]], Model]) -> Model:
        try:
            return from_arrays(weights.read_arrays(self._weights))
        except (KeyError, ValueError, TypeError) as error:
            raise SetupError(f"The weights in {self._weights} are not the {self.slug} judge's.") from error

    def _write_learnt(self, out: Path, arrays: Mapping[str, Any], examples: int) -> None:
        lessons = [*self.card.get("lessons", ()), {"from": self.version, "examples": examples}]
        weights.write(out, arrays, self.card | {"lessons": lessons})
