"""Chats of machines that are not this project's agents: a JSON Lines file a source, its card on line 1."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from judges.training.chitchat import Conversations
from judges.training.files import reading
from judges.training.sources import PARTS, Part, Source
from judges.training.two_sided import TwoSidedChat, two_sided
from turinggame.core.errors import SetupError
from turinggame.core.transcript import Message, Speaker

SHIPPED = Path(__file__).with_name("chats") / "machines"

# A number stands for that message of a Chit-Chat conversation, so no person's words are copied here.
Line = tuple[Speaker, str | int]


@dataclass(frozen=True)
class Card:
    name: str
    corpus: str
    # Which machine wrote B's side, and what it was told.
    credit: str
    licence: str
    share: float

    def __post_init__(self) -> None:
        if not all(isinstance(text, str) and text for text in (self.name, self.corpus, self.credit)):
            raise ValueError("`name`, `corpus` and `credit` must be texts")
        if type(self.share) not in (int, float) or not 0 <= self.share <= 1:
            raise ValueError("`share` must be a number from 0 to 1")


@dataclass(frozen=True)
class Record:
    part: Part
    # The conversation whose lines A says, or None where a model wrote A's lines too.
    chitchat: str | None
    lines: list[Line]


def sources(folder: Path, conversations: Conversations) -> list[Source]:
    return [_source(path, conversations) for path in sorted(folder.glob("*.jsonl"))]


def write(path: Path, card: Card, records: Iterable[Record]) -> None:
    lines = [json.dumps(each, separators=(",", ":")) + "\n" for each in (asdict(card), *map(asdict, records))]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(lines), encoding="utf-8", newline="\n")


def _source(path: Path, conversations: Conversations) -> Source:
    card: Card | None = None
    chats: list[TwoSidedChat] = []
    with reading(path) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                if card is None:
                    card = Card(**json.loads(line))
                else:
                    chat = _chat(Record(**json.loads(line)), f"{path.stem}/{len(chats)}", conversations)
                    chats.append(chat if card.share else replace(chat, part="test"))
            except (ValueError, TypeError, LookupError) as error:
                wanted = "a chat" if card else "a card"
                raise SetupError(f"Line {number} of {path} is not {wanted}: {error}.") from error
    if card is None or not chats:
        raise SetupError(f"There are no chats in {path}.")
    split = "by the Chit-Chat sender whose lines it answered, or by the chat where there is none"
    return Source(**asdict(card), human=False, split=split, chats=tuple(chats))


def _chat(record: Record, speaker: str, conversations: Conversations) -> TwoSidedChat:
    if record.part not in PARTS:
        raise ValueError(f"`part` must be one of {', '.join(PARTS)}")
    if record.chitchat is not None and record.chitchat not in conversations:
        raise ValueError(f"Chit-Chat has no conversation {record.chitchat!r}")
    turns = [] if record.chitchat is None else conversations[record.chitchat]["messages"]
    theirs = [message["text"] for turn in turns for message in turn]
    said = []
    for who, text in record.lines:
        if who == "A" and type(text) is int and 0 <= text < len(theirs):
            text = theirs[text]
        if who not in ("A", "B") or not isinstance(text, str):
            raise ValueError("each of `lines` must be A or B with a text, or A with a message's number")
        said.append(Message(who, text))
    return two_sided(speaker, record.part, said)
