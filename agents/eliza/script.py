"""Reads ELIZA's script, and matches its patterns against a clause."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from agents.digest import digest

Words = list[str]
WILDCARD = "*"


@dataclass(frozen=True, slots=True)
class Pattern:
    """Runs of words with a wildcard between each two. A word is the set of its alternatives."""

    runs: tuple[tuple[frozenset[str], ...], ...]

    def match(self, words: Words) -> list[Words] | None:
        """What each wildcard and each word stood for, in order. Never backtracks, so time is linear."""
        parts: list[Words] = []
        at = 0
        for index, run in enumerate(self.runs):
            last_start = len(words) - len(run)
            earliest = max(at, last_start) if index == len(self.runs) - 1 else at
            latest = last_start if index else min(0, last_start)
            start = next((i for i in range(earliest, latest + 1) if _fits(run, words, i)), None)
            if start is None:
                return None
            if index:
                parts.append(words[at:start])
            at = start + len(run)
            parts += [[word] for word in words[start:at]]
        return parts


def _fits(run: tuple[frozenset[str], ...], words: Words, start: int) -> bool:
    return all(words[start + offset] in choices for offset, choices in enumerate(run))


@dataclass(frozen=True, slots=True)
class Rule:
    pattern: Pattern
    replies: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Keyword:
    rank: int
    words: frozenset[str]
    rules: tuple[Rule, ...]


@dataclass(frozen=True, slots=True)
class Script:
    digest: str
    spellings: dict[str, str]
    reflections: dict[str, str]
    lines: dict[str, list[str]]
    facts: dict[str, list[str]]
    memories: tuple[Rule, ...]
    keywords: tuple[Keyword, ...]


@cache
def load_script() -> Script:
    source = tomllib.loads(files(__package__).joinpath("script.toml").read_text(encoding="utf-8"))
    groups = source["groups"]
    keywords = [
        Keyword(entry["rank"], _choices(entry["words"], groups), _rules(entry["rules"], groups))
        for entry in source["keyword"]
    ]
    return Script(
        digest=digest(source),
        spellings=source["spellings"],
        reflections=source["reflections"],
        lines=source["lines"],
        facts=source["facts"],
        memories=_rules(source["memories"], groups),
        keywords=tuple(sorted(keywords, key=lambda keyword: -keyword.rank)),
    )


def _choices(word: str, groups: dict[str, str]) -> frozenset[str]:
    options = [groups[option[1:]] if option.startswith("@") else option for option in word.split("|")]
    return frozenset(" ".join(options).split())


def _rules(table: dict[str, Any], groups: dict[str, str]) -> tuple[Rule, ...]:
    return tuple(Rule(_pattern(pattern, groups), tuple(replies)) for pattern, replies in table.items())


def _pattern(text: str, groups: dict[str, str]) -> Pattern:
    return Pattern(tuple(tuple(_choices(w, groups) for w in run.split()) for run in text.split(WILDCARD)))
