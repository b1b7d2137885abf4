"""A witness played by a chat model behind an OpenAI-compatible server."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from agents.adapters.cleaning import clean
from agents.adapters.endpoint import Answer, Endpoint
from agents.adapters.openai_api import ModelClient
from agents.adapters.turns import chat_messages, recent
from agents.persona import draw_persona
from agents.witness import Conversation

_HISTORY_BYTES = 4000


class ChatWitness:
    """`{name}`, `{age}` and the like in the instructions stand for the traits of the round's persona."""

    def __init__(self, endpoint: Endpoint, instructions: str, sampling: Mapping[str, Any]) -> None:
        self._client = ModelClient(endpoint)
        self._instructions, self._sampling = instructions, sampling

    async def reply(self, conversation: Conversation) -> str:
        return clean(await self.answer(conversation), [draw_persona(conversation.seed).name])

    async def answer(self, conversation: Conversation) -> Answer:
        """The reply as the model gave it."""
        instructions = self._instructions
        for trait, value in asdict(draw_persona(conversation.seed)).items():
            instructions = instructions.replace(f"{{{trait}}}", value)
        messages = chat_messages(instructions, recent(conversation.transcript, _HISTORY_BYTES))
        return await self._client.chat(messages, **self._sampling)
