"""The public chats and speech, in the form in which the trait judge learns from them."""

import hashlib
import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from judges.exhibits import Speech
from judges.learning import Example
from judges.splits import stable_fraction
from judges.training import corpora as text_corpora
from judges.training.sources import Source
from judges.traits.tables import read_table
from judges.voice import corpora as voice_corpora
from turinggame.core.transcript import Transcript

# Model-labelled by the rubric, with labels stripped and order shuffled. Each id is a `key_of` an opening.
MODEL_RATINGS = Path(__file__).with_name("model_ratings.csv")

_FEWEST_MESSAGES, _MOST_MESSAGES = 3, 8
_MOST_A_SOURCE = 400


def chats(data: Path) -> list[Example]:
    """The openings of chats, as long as a round is, and no more of any source than can matter."""
    rated = {key: row.ratings for key, row in read_table(MODEL_RATINGS).rows.items()}
    by_name: dict[str, dict[str, Example]] = defaultdict(dict)
    for dialogue in text_corpora.dialogues(data):
        key = key_of(opening := _opening(dialogue.exhibit))
        by_name[dialogue.name][key] = replace(dialogue, exhibit=opening, ratings=rated.get(key, {}))
    return [found[key] for found in by_name.values() for key in sorted(found)[:_MOST_A_SOURCE]]


def clips(data: Path) -> list[Example]:
    """Without their words. Most with a transcript are machines, and what was read out is no one's own."""
    return [
        replace(each, exhibit=Speech(tuple(replace(turn, words=None) for turn in each.exhibit.turns)))
        for each in voice_corpora.examples(data)
        if isinstance(each.exhibit, Speech)
    ]


def may_be_fitted(example: Example) -> bool:
    return not (isinstance(example, text_corpora.Dialogue) and example.part == "test")


def slug_of(corpus: str) -> str:
    """As other judges' cards, and the packs, name it."""
    return Source("", corpus, human=False, credit="", licence="", split="", share=0, chats=()).corpus_slug


def key_of(transcript: Transcript) -> str:
    """Names a chat by B's words, without holding them."""
    return hashlib.sha256(json.dumps(transcript.said_by("B")).encode()).hexdigest()[:12]


def _opening(transcript: Transcript) -> Transcript:
    places = [at for at, message in enumerate(transcript.messages) if message.speaker == "B"]
    draw = stable_fraction("opening", key_of(transcript))
    count = _FEWEST_MESSAGES + int(draw * (_MOST_MESSAGES - _FEWEST_MESSAGES + 1))
    return Transcript(transcript.messages[: places[:count][-1] + 1])
