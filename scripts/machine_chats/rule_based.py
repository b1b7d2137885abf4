"""Chatbots made of patterns and canned replies. Their packages are not the project's dependencies."""

import random
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from turinggame.core.transcript import Transcript

# ALICE has no such facts until its keeper gives them, and would leave gaps in its sentences.
_ALICE_FACTS = {
    "name": "Alice", "age": "24", "gender": "female", "location": "Oakland", "birthplace": "Pennsylvania",
    "master": "Richard", "botmaster": "teacher", "species": "person", "genus": "person", "order": "human",
    "favoritefood": "pizza", "favoritecolor": "green", "favoritemovie": "Casablanca", "kindmusic": "rock",
    "favoriteband": "The Beatles", "forfun": "chat online", "favoritesport": "hockey", "job": "an assistant",
}  # fmt: skip


class NltkBot:
    def __init__(self, name: str) -> None:
        self._bot = getattr(import_module(f"nltk.chat.{name}"), f"{name}_chatbot")
        random.seed(name)

    def __call__(self, chats: Sequence[Transcript]) -> list[str]:
        return [self._bot.respond(chat.messages[-1].text.rstrip("!.")) or "" for chat in chats]


class Alice:
    def __init__(self) -> None:
        aiml = import_module("aiml")
        self._kernel = aiml.Kernel()
        self._kernel.verbose(False)
        for path in sorted(Path(aiml.__path__[0], "botdata", "alice").glob("*.aiml")):
            self._kernel.learn(str(path))
        # A template may ask for a shell command or another file; a recording needs neither.
        for tag in ("system", "learn"):
            self._kernel._elementProcessors[tag] = lambda *_: ""
        for fact, value in _ALICE_FACTS.items():
            self._kernel.setBotPredicate(fact, value)
        random.seed("alice")

    def __call__(self, chats: Sequence[Transcript]) -> list[str]:
        return [self._kernel.respond(chat.messages[-1].text, f"chat {at}") for at, chat in enumerate(chats)]
