"""Every source of conversations that a text judge may learn from or be scored on."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from judges.learning import Example
from judges.training import chitchat, interviews, local_chats, machine_chats, public, shipped_pack
from judges.training.sources import Part, Source
from turinggame.core.transcript import Message, Transcript


@dataclass(frozen=True, kw_only=True)
class Dialogue(Example):
    """An example whose `source` is a corpus, with its place in that corpus."""

    exhibit: Transcript
    part: Part
    # The name of its `Source`.
    name: str


def all_sources(data: Path) -> list[Source]:
    conversations = chitchat.load()
    people = chitchat.sources(conversations)
    return [
        *people,
        *public.sources(data),
        asyncio.run(interviews.eliza(people[0])),
        *local_chats.sources(local_chats.SHIPPED_CHATS),
        *machine_chats.sources(machine_chats.SHIPPED, conversations),
        shipped_pack.large_model_sides(),
    ]


def dialogues(data: Path) -> list[Dialogue]:
    return [
        Dialogue(
            exhibit=Transcript(tuple(Message("B", text) for text in chat.messages)),
            human=source.human,
            speaker=f"{source.corpus}/{chat.speaker}",
            source=source.corpus,
            part=chat.part,
            name=source.name,
        )
        for source in all_sources(data)
        for chat in source.chats
        if chat.messages
    ]
