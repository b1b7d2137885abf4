"""The scorecard that ships, from which pages say how often a judge is right."""

import json
from functools import cache
from pathlib import Path
from typing import Any

SHIPPED = Path(__file__).with_name("scorecard.json")

Row = dict[str, Any]


@cache
def rows(path: Path = SHIPPED) -> list[Row]:
    return json.loads(path.read_text(encoding="utf-8"))


def headline(slug: str, challenge: str) -> Row | None:
    chosen = (row for row in rows() if row["is_headline"])
    return next((row for row in chosen if (row["judge"], row["challenge"]) == (slug, challenge)), None)
