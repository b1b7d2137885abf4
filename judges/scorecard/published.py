"""The scorecard that ships, from which pages say how often a judge is right."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from turinggame.core.errors import SetupError

SHIPPED = Path(__file__).with_name("scorecard.json")

Row = dict[str, Any]


def rows(path: Path = SHIPPED) -> list[Row]:
    try:
        return json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise SetupError(f"{path} does not hold a scorecard's figures.") from error


@cache
def headline(slug: str, challenge: str) -> Row | None:
    chosen = (row for row in rows() if row["is_headline"] and "balanced" in row)
    return next((row for row in chosen if (row["judge"], row["challenge"]) == (slug, challenge)), None)
