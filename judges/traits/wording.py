"""Measures what speaker B said, typed or transcribed."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, pstdev
from typing import NamedTuple

from judges.traits.cues import CLASSES, CUES, Word, found_in, words_in
from turinggame.core.transcript import Transcript

NAMES = (
    *CUES, *CLASSES, "long_words", "message_length", "length_spread", "short_messages", "repeats",
    "same_openings", "variety", "uptake", "echo", "callbacks", "length_following",
)  # fmt: skip
_MOST_WORDS = 2000
_LONG_WORD, _TOPIC_WORD, _SHORT_MESSAGE, _RUN = 8, 5, 3, 4
# As if this many more words had been said, so that one "um" in three words makes no extreme score.
_PRIOR_WORDS, _A_RATE_IS_PER = 15, 25


class Found(NamedTuple):
    name: str
    turn: int
    start: int
    end: int


@dataclass(frozen=True)
class Wording:
    # B's messages.
    messages: list[list[Word]]
    found: list[Found]
    # Whether each shares a topic word with what A had just said. None where A had said nothing.
    takes_up: list[bool | None]
    # One that cannot be taken is left out.
    measures: dict[str, float]


def measure(transcript: Transcript) -> Wording:
    messages, prompts = _replies(transcript)
    found = [
        Found(name, turn, *span) for turn, words in enumerate(messages) for name, *span in found_in(words)
    ]
    found += _repeats(messages)
    said = [[word.bare for word in words] for words in messages if words]
    if not said:
        return Wording(messages, [], [], {})
    lengths, counts = [len(words) for words in said], Counter(each.name for each in found)
    everything = [word for words in said for word in words]
    counts["long_words"] = sum(len(word) >= _LONG_WORD for word in everything)
    measures = {name: _rate(counts[name], len(everything)) for name in (*CUES, *CLASSES, "long_words")}
    measures["message_length"] = math.log(fmean(lengths))
    measures["short_messages"] = (sum(length <= _SHORT_MESSAGE for length in lengths) + 0.3) / (len(said) + 2)
    if len(said) > 1:
        measures["length_spread"] = pstdev(map(math.log, lengths)) * math.sqrt(len(said) / (len(said) - 1))
        measures["repeats"] = math.sqrt(counts["repeats"] / len(said))
        measures["same_openings"] = 1 - len({words[0] for words in said}) / len(said)
        measures["variety"] = math.log(len(set(everything)) + 1) / math.log(len(everything) + 1)
    takes_up = [
        not _topics(words).isdisjoint(prompt) if words and prompt else None
        for words, prompt in zip(messages, prompts, strict=True)
    ]
    if replies := [each for each in takes_up if each is not None]:
        measures["uptake"] = (sum(replies) + 0.6) / (len(replies) + 2)
        measures |= _following(messages, prompts)
    return Wording(messages, found, takes_up, measures)


def _topics(words: list[Word]) -> set[str]:
    return {word.bare for word in words if len(word.bare) >= _TOPIC_WORD}


def _replies(transcript: Transcript) -> tuple[list[list[Word]], list[list[str]]]:
    """B's messages, and for each what A said since the last."""
    messages, prompts, room = [], [], _MOST_WORDS
    heard: list[str] = []
    for message in transcript.messages:
        if room <= 0:
            break
        words = words_in(message.text[: 20 * _MOST_WORDS])
        if message.speaker == "A":
            heard += [word.bare for word in words]
        else:
            messages.append(words[:room])
            prompts.append(heard)
            heard, room = [], room - len(words)
    return messages, prompts


def _rate(count: float, words: int) -> float:
    return math.log1p(_A_RATE_IS_PER * count / (words + _PRIOR_WORDS))


def _repeats(messages: list[list[Word]]) -> list[Found]:
    """In each message, the first run of words that an earlier one holds too."""
    found, seen = [], set[tuple[str, ...]]()
    for turn, words in enumerate(messages):
        size = max(min(_RUN, len(words)), 2)
        runs = {tuple(w.bare for w in words[at : at + size]): at for at in range(len(words) - size + 1)}
        if again := [at for run, at in runs.items() if run in seen]:
            found.append(Found("repeats", turn, words[again[0]].start, words[again[0] + size - 1].end))
        seen.update(runs)
    return found


def _following(messages: list[list[Word]], prompts: list[list[str]]) -> dict[str, float]:
    """How B's replies lean on what A said."""
    echo, callbacks, following = [], [], []
    earlier: set[str] = set()
    for words, prompt in zip(messages, prompts, strict=True):
        reply, topics = [word.bare for word in words], _topics(words)
        if reply and prompt:
            echo.append(len(set(pairwise(reply)) & set(pairwise(prompt))) / len(reply))
            callbacks.append(len(topics & earlier - set(prompt)) / (len(topics) + 2))
            following.append(abs(math.log(len(reply) / len(prompt))))
        earlier.update(prompt)
    return {
        "echo": math.sqrt(fmean(echo)),
        "callbacks": math.sqrt(fmean(callbacks)),
        "length_following": fmean(following),
    }
