"""The local model's interviews. They are slow to make, so they are kept, in a JSON Lines file a model."""

import json
from collections.abc import AsyncIterator
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from agents.witness import Witness
from judges.training.files import reading
from judges.training.interviews import agent_source, interview, script
from judges.training.sources import PARTS, Chat, Part, Source
from turinggame.core.errors import SetupError

SHIPPED_CHATS = Path(__file__).with_name("chats")

# The part that each new chat goes to, in turn.
USUAL_PARTS: tuple[Part, ...] = ("fit", "test", "fit", "validation", "fit", "test", "fit")
_REPLIES = 8
_SHARE_OF_ALL_MODELS = 0.5


@dataclass(frozen=True)
class Record:
    """The model's side of one chat. `part` and `number` give the script that it answered."""

    model: str
    # The digest of the prompt and sampling that the model played under.
    recipe: str
    part: Part
    number: int
    messages: list[str]


def sources(folder: Path) -> list[Source]:
    models = [records for path in sorted(folder.glob("*.jsonl")) if (records := read(path))]
    trained = sum(any(record.part == "fit" for record in records) for records in models)
    return [_source(records, _SHARE_OF_ALL_MODELS / max(trained, 1)) for records in models]


def _source(records: list[Record], share: float) -> Source:
    # An earlier recipe's chats still teach, but a score should be of the agent as it plays now.
    newest = records[-1]
    chats = [
        Chat(f"{record.part}/{record.number}", record.part, tuple(record.messages))
        for record in records
        if record.part != "test" or record.recipe == newest.recipe
    ]
    return agent_source(newest.model, share, chats, corpus="local models")


def read(path: Path) -> list[Record]:
    records = []
    with reading(path) as file:
        for line_number, line in enumerate(file, 1):
            try:
                records += [_record(line)] if line.strip() else []
            except (ValueError, TypeError) as error:
                raise SetupError(f"Line {line_number} of {path} is not a chat: {error}.") from error
    return records


def _record(line: str) -> Record:
    record = Record(**json.loads(line))
    if record.part not in PARTS:
        raise ValueError(f"`part` must be one of {', '.join(PARTS)}")
    if type(record.number) is not int:
        raise TypeError("`number` must be a whole number")
    if not isinstance(record.messages, list) or not all(isinstance(text, str) for text in record.messages):
        raise TypeError("`messages` must be a list of texts")
    return record


async def record_more(
    path: Path, witness: Witness, model: str, recipe: str, people: Source, parts: tuple[Part, ...]
) -> AsyncIterator[Record]:
    """Interviews without end, on scripts that the file does not hold yet. Each chat is saved as it ends."""
    for number in count(_next_number(path)):
        part = parts[number % len(parts)]
        if not (said := await interview(witness, script(people, part, number, _REPLIES))):
            raise SetupError(f"{model} gave no reply in a whole chat. The chats before that one are kept.")
        record = Record(model, recipe, part, number, list(said))
        _append(path, record)
        yield record


def _next_number(path: Path) -> int:
    return max((record.number + 1 for record in read(path)), default=0) if path.exists() else 0


def _append(path: Path, record: Record) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # An editor may have dropped the last line's end.
        unended = path.exists() and path.read_bytes()[-1:] not in b"\n"
        with path.open("a", encoding="utf-8", newline="\n") as file:
            file.write("\n" * unended + json.dumps(asdict(record)) + "\n")
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from error
