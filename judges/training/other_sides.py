"""Finds what the other speaker said, for the sources whose readers keep only the witness's side."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from judges.splits import chitchat_split
from judges.training.chitchat import Conversations
from judges.training.files import reading
from judges.training.interviews import Script, script
from judges.training.public import PLACEHOLDER
from judges.training.sources import PARTS, Chat, Source, playable
from judges.training.two_sided import TwoSidedChat, as_witness, two_sided
from turinggame.core.transcript import Message, Transcript

# A witness, as its source names it, and a conversation of theirs.
Found = Iterator[tuple[str, list[Message]]]

_AGENT_REPLIES = 8


class OtherSides:
    def __init__(self, data: Path, conversations: Conversations, people: Source) -> None:
        """`people` are those whose lines the built-in agents answered."""
        self._conversations: dict[str, list[list[Message]]] = defaultdict(list)
        for speaker, said in chain(_chitchat(conversations), _topical(data), _duo(data), _personas(data)):
            self._conversations[speaker].append(said)
        self._scripts: dict[str, Script] = {}
        for part in PARTS:
            for number in range(len(people.of(part))):
                asked = script(people, part, number, _AGENT_REPLIES)
                self._scripts[f"{part}/{number}"] = self._scripts[str(asked.seed)] = asked

    def transcript(self, chat: Chat) -> Transcript:
        """B says exactly the chat's messages. A is silent where that side is unknown, or may not be read."""
        if isinstance(chat, TwoSidedChat):
            return chat.transcript
        if (asked := self._scripts.get(chat.speaker)) and len(asked.lines) == len(chat.messages):
            pairs = zip(asked.lines, chat.messages, strict=True)
            said = [message for line, reply in pairs for message in (Message("A", line), Message("B", reply))]
            return Transcript(tuple(said[1:] if asked.agent_opens else said))
        for said in self._conversations.get(chat.speaker, ()):
            if end := _end_of(chat.messages, said):
                return two_sided(chat.speaker, chat.part, said[:end]).transcript
        return Transcript(tuple(Message("B", text) for text in chat.messages))


def _end_of(messages: Sequence[str], said: Sequence[Message]) -> int | None:
    """Where in `said` these messages end, if B opens with them. Screening is slow, so it stops early."""
    shown = (
        (at, text) for at, each in enumerate(said) if each.speaker == "B" for text in playable([each.text])
    )
    for number, (at, text) in enumerate(islice(shown, len(messages))):
        if text != messages[number]:
            break
        if number + 1 == len(messages):
            return at + 1
    return None


def _chitchat(conversations: Conversations) -> Found:
    for conversation in conversations.values():
        lines = [(each["sender"], each["text"]) for turn in conversation["messages"] for each in turn]
        senders = {sender for sender, _ in lines}
        # A partner from another split would bring that split's words along.
        if len(senders) == 2 and set(map(chitchat_split, senders)) in ({"train"}, {"test"}):
            yield from ((sender, as_witness(sender, lines)) for sender in senders)


def _topical(data: Path) -> Found:
    for name in ("valid_freq", "test_rare"):
        with reading(data / "topical-chat" / "conversations" / f"{name}.json") as file:
            for key, conversation in json.load(file).items():
                lines = [(line["agent"], line["message"]) for line in conversation["content"]]
                yield from ((f"{key}/{side}", as_witness(side, lines)) for side in ("agent_1", "agent_2"))


def _duo(data: Path) -> Found:
    for path in sorted((data / "duo-wow" / "wow" / "en").glob("*.json")):
        with reading(path) as file:
            dialogue = json.load(file)["dialogue"]
            lines = [(line["speaker"], line["message"]) for line in dialogue]
            person = {line["speaker"]: line.get("user_id") for line in dialogue}["Human"]
            yield from ((person, as_witness("Human", lines)), (path.stem, as_witness("Bot", lines)))


def _personas(data: Path) -> Found:
    for name in ("valid", "test"):
        with reading(data / "synthetic-persona-chat" / "data" / f"Synthetic-Persona-Chat_{name}.csv") as file:
            for number, row in enumerate(csv.DictReader(file)):
                parted = (line.partition(":") for line in row["Best Generated Conversation"].splitlines())
                lines = [(who, text) for who, _, text in parted if not PLACEHOLDER.search(text)]
                spoken = [(who, text) for who, text in lines if who in ("User 1", "User 2")]
                yield f"{name}/{number}", as_witness(f"User {number % 2 + 1}", spoken)
