"""Every source of conversations that a text judge may learn from or be scored on."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from judges.learning import Example
from judges.training import chat_rooms, chitchat, interviews, local_chats, machine_chats, public, shipped_pack
from judges.training.other_sides import OtherSides
from judges.training.sources import Part, Source
from turinggame.core.transcript import Transcript


@dataclass(frozen=True, kw_only=True)
class Dialogue(Example):
    """An example whose `source` is a corpus, with its place in that corpus."""

    exhibit: Transcript
    part: Part
    # The name of its `Source`.
    name: str


def all_sources(data: Path) -> list[Source]:
    """A source with a `share` of 0 has only a test part: nothing may be fitted or calibrated on it."""
    return _sources(data, chitchat.load())


def dialogues(data: Path) -> list[Dialogue]:
    """The same chats, with A's side where there is one. A's side gives the corpus away: judge only B's."""
    conversations = chitchat.load()
    sources = _sources(data, conversations)
    other_sides = OtherSides(data, conversations, people=sources[0])
    return [
        Dialogue(
            exhibit=other_sides.transcript(chat),
            human=source.human,
            speaker=f"{source.corpus}/{chat.speaker}",
            source=source.corpus,
            part=chat.part,
            name=source.name,
        )
        for source in sources
        for chat in source.chats
        if chat.messages
    ]


def _sources(data: Path, conversations: chitchat.Conversations) -> list[Source]:
    people = chitchat.sources(conversations)
    return [
        *people,
        *public.sources(data),
        asyncio.run(interviews.eliza(people[0])),
        *local_chats.sources(local_chats.SHIPPED_CHATS),
        *machine_chats.sources(machine_chats.SHIPPED, conversations),
        shipped_pack.large_model_sides(),
        *machine_chats.sources(data / "machine-chats", conversations),
        *chat_rooms.sources(data / "nps_chat"),
    ]
