"""The one split of public data. Changing it would let a judge be scored, or played, on what it learnt."""

import hashlib
from typing import Literal

Split = Literal["train", "test", "play"]


def chitchat_split(sender: str) -> Split:
    """Where a Chit-Chat sender's words may be used: 60% train, 20% test and 20% play.

    `play` is kept for games that show recorded chats, and is never read to train or score a judge.
    """
    draw = stable_fraction("chitchat", sender)
    return "train" if draw < 0.6 else "test" if draw < 0.8 else "play"


def stable_fraction(purpose: str, key: str) -> float:
    """A number in [0, 1) that is the same on every machine, and unrelated from one purpose to the next."""
    return int.from_bytes(hashlib.sha256(f"{purpose}:{key}".encode()).digest()[:6]) / 2**48
