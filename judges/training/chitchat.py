"""People's small talk, from the BYU Chit-Chat Challenge."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from judges.splits import chitchat_split, stable_fraction
from judges.training.sources import Chat, Part, Source, playable, training_part

Conversations = Mapping[str, Mapping[str, Any]]

# A few senders wrote much of the set. Scoring takes fewer still, since one sender's chats are alike.
_MOST_CHATS = {"fit": 8, "validation": 4, "test": 2}
_MOST_MESSAGES = 40
_PROBING = re.compile(
    r"\b(?:(?:ro|chat)?bot|(?:a|you|u) (?:human|real|computer|machine|ai)|how old|your name|favou?rite"
    r"|where (?:are|do|r) (?:you|u)|what do (?:you|u)|what are (?:you|u) (?:doing|up to)|(?:do|have) you)\b",
    re.IGNORECASE,
)
_PERSONAL = re.compile(
    r"\b(?:i(?:'?m| am) (?:\d\d|from|an?|in|at|not an?|just|doing|good|fine)"
    r"|my (?:name|job|favou?rite|dog|cat)|i (?:live|work|grew up|like|love|enjoy|play|have an?|had|went))\b",
    re.IGNORECASE,
)


def load() -> Conversations:
    from chitchat_dataset import Dataset

    return Dataset()


def sources(conversations: Conversations) -> list[Source]:
    chats = Source(
        name="Chit-Chat",
        corpus="Chit-Chat",
        human=True,
        credit="BYU Chit-Chat Challenge, from the package chitchat-dataset 0.9.0",
        licence="MIT",
        split="by a hash of the sender; the play split is not used",
        share=0.4,
        chats=tuple(_sides(conversations)),
    )
    # Machines are questioned and have personas. Without these, to give your age would be to sound like one.
    answers = _strung_together(conversations, lambda asked, _: len(asked) < 100 and _PROBING.search(asked))
    portraits = _strung_together(conversations, lambda _, text: len(text) < 100 and _PERSONAL.search(text))
    return [
        chats,
        replace(chats, name="Chit-Chat, under questioning", share=0.2, chats=answers),
        replace(chats, name="Chit-Chat, about themselves", share=0.2, chats=portraits),
    ]


def _part(sender: str) -> Part | None:
    split = chitchat_split(sender)
    return training_part(sender) if split == "train" else "test" if split == "test" else None


def _messages(conversation: Mapping[str, Any]) -> list[Mapping[str, str]]:
    return [message for turn in conversation["messages"] for message in turn]


def _in_any_order(conversations: Conversations) -> list[Mapping[str, Any]]:
    return [conversations[key] for key in sorted(conversations, key=lambda key: stable_fraction("chat", key))]


def _sides(conversations: Conversations) -> Iterable[Chat]:
    taken: dict[str, int] = defaultdict(int)
    for conversation in _in_any_order(conversations):
        messages = _messages(conversation)
        senders = sorted({message["sender"] for message in messages})
        for sender in senders if len(senders) == 2 else ():
            part = _part(sender)
            if part is None or taken[sender] >= _MOST_CHATS[part]:
                continue
            said = playable([m["text"] for m in messages if m["sender"] == sender][:_MOST_MESSAGES])
            if len(said) >= 2:
                taken[sender] += 1
                yield Chat(sender, part, said)


def _strung_together(conversations: Conversations, wanted: Callable[[str, str], object]) -> tuple[Chat, ...]:
    """A chat for each sender, of those of their messages that are `wanted(what was just asked, the text)`."""
    found: dict[str, list[str]] = defaultdict(list)
    for conversation in _in_any_order(conversations):
        for before, message in pairwise(_messages(conversation)):
            is_reply = before["sender"] != message["sender"] and _part(before["sender"])
            if wanted(before["text"] if is_reply else "", message["text"]):
                found[message["sender"]].append(message["text"])
    return tuple(
        Chat(sender, part, said)
        for sender, texts in found.items()
        if (part := _part(sender)) and len(said := playable(texts[:_MOST_MESSAGES])) >= 2
    )
