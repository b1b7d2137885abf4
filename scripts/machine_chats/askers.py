"""Picks the real people's lines that a machine will answer."""

import random
from dataclasses import dataclass
from itertools import groupby

from judges.splits import chitchat_split
from judges.training.chitchat import Conversations
from judges.training.sources import Part, playable, training_part

_PARTS_IN_TURN: tuple[Part, ...] = ("fit", "test", "fit", "validation", "fit", "test", "fit")
_LONGEST_LINE = 140


@dataclass(frozen=True)
class Asker:
    """One sender's turns in one conversation, a message a turn."""

    part: Part
    conversation: str
    # By each message's number in the conversation.
    lines: dict[int, str]


def askers(conversations: Conversations, seed: str, chats: int, turns: int) -> list[Asker]:
    """Each is a different sender, and the chat goes to that sender's part."""
    chance = random.Random(seed)
    keys = sorted(conversations)
    chance.shuffle(keys)
    found: dict[Part, dict[str, Asker]] = {part: {} for part in _PARTS_IN_TURN}
    for key in keys:
        messages = [message for turn in conversations[key]["messages"] for message in turn]
        senders = sorted({message["sender"] for message in messages})
        if len(senders) != 2 or (split := chitchat_split(sender := chance.choice(senders))) == "play":
            continue
        part: Part = "test" if split == "test" else training_part(sender)
        if sender in found[part] or len(lines := _turns(messages, sender)) < turns:
            continue
        start = 0 if chance.random() < 0.5 else chance.randint(0, len(lines) - turns)
        found[part][sender] = Asker(part, key, dict(lines[start : start + turns]))
    waiting = {part: iter(by_sender.values()) for part, by_sender in found.items()}
    return [next(waiting[_PARTS_IN_TURN[number % len(_PARTS_IN_TURN)]]) for number in range(chats)]


def _turns(messages: list[dict[str, str]], sender: str) -> list[tuple[int, str]]:
    """The last message of each turn, which is the one that asks for a reply."""
    runs = groupby(enumerate(messages[:80]), lambda numbered: numbered[1]["sender"])
    last = [list(run)[-1] for who, run in runs if who == sender]
    return [
        (at, text) for at, said in last for text in playable([said["text"]]) if len(text) <= _LONGEST_LINE
    ]
