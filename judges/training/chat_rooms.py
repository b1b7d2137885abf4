"""Sloppy typists, from the NPS Chat Corpus. Its licence is for research alone, so it is only ever scored."""

import re
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from judges.training.sources import Chat, Source, playable
from turinggame.core.errors import SetupError

_FEWEST_MESSAGES = 4
# What its makers put in place of a nickname.
_HANDLE = re.compile(r"\d\d-\d\d-\w+?User\d+[:,]?")
# The rooms have bots, which people call with a word after a dot or an exclamation mark.
_COMMAND = re.compile(r"\s*[.!][a-z0-9]", re.IGNORECASE)
_SOLICITING = re.compile(r"\b(?:pm|asl|cam|sex\w*|horny|naked|nude|boob\w*|\d\d\W*[mf])\b", re.IGNORECASE)


def sources(folder: Path) -> list[Source]:
    """None where the folder is missing. The teenagers' rooms are not read."""
    if not folder.is_dir():
        return []
    said: dict[str, list[str]] = defaultdict(list)
    for path in sorted(folder.glob("*posts.xml")):
        for post in [] if "teens" in path.name else _posts(path):
            text = _HANDLE.sub("", post.text or "")
            if post.get("class") != "System" and not _COMMAND.match(text) and not _SOLICITING.search(text):
                said[post.get("user", "")].extend(playable([text]))
    chats = [
        Chat(user, "test", tuple(texts)) for user, texts in said.items() if len(texts) >= _FEWEST_MESSAGES
    ]
    if not chats:
        raise SetupError(f"There are no chats in {folder}. docs/judge-data.md lists the data.")
    return [
        Source(
            name="NPS Chat",
            corpus="NPS Chat",
            human=True,
            credit="Forsyth, Lin and Martell, the NPS Chat Corpus, from NLTK's data",
            licence="non-commercial, non-profit educational and research use",
            split="all of it is for scoring",
            share=0.0,
            chats=tuple(chats),
        )
    ]


def _posts(path: Path) -> list[ElementTree.Element]:
    try:
        return list(ElementTree.parse(path).iter("Post"))
    except (OSError, ElementTree.ParseError) as error:
        raise SetupError(f"Cannot read {path}: {error}. Get it again, as docs/judge-data.md says.") from error
