"""Asks an owner's program for a reply, through its socket in any web process."""

import asyncio
from typing import Any

from agents.adapters.endpoint import Answer
from agents.dialout import topics
from agents.digest import digest
from agents.witness import ANSWER_SECONDS, Conversation, WitnessError
from turinggame.core import clock
from turinggame.core.hub import hub

# The hub may lose a message either way, so a turn is repeated until it has an outcome.
_REPEAT_SECONDS = 1


class DialOutWitness:
    def __init__(self, agent_id: int) -> None:
        self._agent_id = agent_id

    async def answer(self, conversation: Conversation) -> Answer:
        """The reply as the program gave it. Raises WitnessError."""
        turn, news = _turn(conversation), _News()
        socket = topics.socket_of(self._agent_id)
        heard = [topics.outcome(self._agent_id, turn["id"]), topics.arrivals(self._agent_id)]
        deadline = clock.now() + ANSWER_SECONDS
        for topic in heard:
            hub.subscribe(topic, news.hear)
        try:
            while news.outcome is None:
                if (left := deadline - clock.now()) <= 0:
                    raise WitnessError(news.why_silent())
                hub.send(socket, {**turn, "seconds": round(left, 1)})
                await clock.wait_for(news.came, min(deadline, clock.now() + _REPEAT_SECONDS))
        finally:
            for topic in heard:
                hub.unsubscribe(topic, news.hear)
            hub.send(socket, {"type": "forget", "id": turn["id"]})
        if news.outcome["type"] == "failure":
            raise WitnessError(news.outcome["sentence"], server_said=news.outcome["said"])
        return Answer(news.outcome["text"], tokens=news.outcome["tokens"])


class _News:
    """What has been heard of one turn."""

    def __init__(self) -> None:
        self.came = asyncio.Event()
        self.outcome: dict[str, Any] | None = None
        self._was_delivered = False

    def hear(self, message: dict[str, Any]) -> None:
        if message["type"] == "delivered":
            self._was_delivered = True
            return
        if message["type"] != "arrived":
            self.outcome = message
        self.came.set()

    def why_silent(self) -> str:
        if not self._was_delivered:
            return "The agent's program is not connected."
        return f"The agent's program did not reply within {ANSWER_SECONDS} s."


def _turn(conversation: Conversation) -> dict[str, Any]:
    messages = [
        {"role": "user" if message.speaker == "A" else "assistant", "content": message.text}
        for message in conversation.transcript.messages
    ]
    return {
        "type": "turn",
        # The same after a restart, so that a program can give the answer that it already has.
        "id": digest(conversation.id, conversation.seed, messages),
        "conversation": conversation.id,
        "seed": conversation.seed,
        "messages": messages,
    }
