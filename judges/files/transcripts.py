"""A transcript's JSON to the chat that the site would have stored."""

import re
from typing import Any

from judges.benchmark.reading.text import check_count, label
from judges.files.errors import NothingToJudge
from turinggame.core.errors import Invalid
from turinggame.core.normalising import normalise
from turinggame.core.transcript import Message, Transcript

MOST_MESSAGES = 5000
FORM = '{"messages": [{"speaker": "A", "text": "..."}, {"speaker": "B", "text": "..."}]}'

_SPEAKER = re.compile(r"(?:speaker[ _]?)?([ab]):?")
_MOST_SHOWN = 30


def transcript_in(document: Any) -> Transcript:
    """Blank messages are left out. Raises Invalid."""
    entries = _entries(document)
    check_count(len(entries), MOST_MESSAGES, "messages", "The transcript")
    messages = [_message(entry, number) for number, entry in enumerate(entries, 1)]
    chat = Transcript(tuple(message for message in messages if message.text))
    if not chat.messages:
        raise NothingToJudge("The transcript is empty, so there is nothing to judge.")
    if not chat.said_by("B"):
        raise NothingToJudge("Speaker B, who is the one judged, says nothing in the transcript.")
    return chat


def fields_of(record: dict[str, Any]) -> dict[str, Any]:
    """By keys in lower case. Of two that differ only so, the one that is spelt as we spell it counts."""
    return {key.strip().lower(): value for key, value in record.items()} | record


def _entries(document: Any) -> list[Any]:
    match document:
        case {"messages": list() as entries} | [{"messages": list() as entries}]:
            return entries
        case [{"messages": _}, _, *_]:
            raise Invalid(f"The file holds {len(document)} transcripts. Save each in a file of its own.")
        case list():
            return document
        case {"speaker": _, "text": _}:
            return [document]
    raise Invalid(f'The file has no list of "messages". A transcript looks like {FORM}.')


def _message(entry: Any, number: int) -> Message:
    fields = fields_of(entry) if isinstance(entry, dict) else {}
    if lacking := [f'"{key}"' for key in ("speaker", "text") if key not in fields]:
        raise Invalid(f"Message {number} has no {' and no '.join(lacking)}. A transcript looks like {FORM}.")
    if not (speaker := _SPEAKER.fullmatch(str(fields["speaker"]).strip().lower())):
        given = label(fields["speaker"])[:_MOST_SHOWN]
        raise Invalid(f'The speaker of message {number} is "{given}". It must be A, or B for the one judged.')
    text = "" if fields["text"] is None else fields["text"]
    # A spreadsheet turns the message "42" into a number.
    if type(text) not in (str, int, float):
        raise Invalid(f'The "text" of message {number} must be a string.')
    # Text that differs from itself is NaN, which pandas writes for an empty cell.
    return Message("A" if speaker[1] == "a" else "B", normalise(str(text)) if text == text else "")
