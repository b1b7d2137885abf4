"""Asks an owner's agent for a reply, within its cap on tokens."""

import asyncio
import time
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING

from django.conf import settings

from agents.adapters.cleaning import clean
from agents.adapters.endpoint import Answer, Endpoint
from agents.dialout.witness import DialOutWitness
from agents.hosted import DEFAULT_BASE_URL
from agents.models import AgentVersion, Registration
from agents.owned import access, attempts, budget, offers
from agents.owned.attempts import Attempt, Withheld
from agents.persona import draw_persona
from agents.witness import Conversation, WitnessError
from turinggame.core.db import Lane
from turinggame.core.errors import Invalid
from turinggame.core.screening import screen

if TYPE_CHECKING:
    from agents.adapters.chat import ChatWitness

SECONDS = 25
# So that one talkative player cannot spend an owner's day.
REPLIES_A_ROUND = 50

_lane = Lane("owned")
_is_warm = False


class OwnedWitness:
    def __init__(self, version: AgentVersion) -> None:
        self._version = version
        self._chat: tuple[Endpoint, ChatWitness] | None = None
        self._settling: set[asyncio.Task[None]] = set()

    async def reply(self, conversation: Conversation) -> str:
        """Raises Invalid too, for a reply that screening holds back."""
        if len(conversation.transcript.said_by("B")) >= REPLIES_A_ROUND * settings.RATE_FACTOR:
            raise Withheld("The agent has given all the replies that one round may have.")
        attempt = Attempt(self._version, conversation.id)
        try:
            await self._try(conversation, attempt)
        finally:
            # Off the reply's path, and also where the round has ended meanwhile.
            task = asyncio.create_task(attempts.settle(attempt))
            self._settling.add(task)
            task.add_done_callback(self._settling.discard)
        if attempt.error:
            raise attempt.error
        assert attempt.reply is not None
        return attempt.reply

    async def trial(self, conversation: Conversation) -> Attempt:
        """Outside any round, so a failure pauses nothing."""
        attempt = Attempt(self._version)
        await self._try(conversation, attempt)
        await attempts.settle(attempt)
        return attempt

    async def _try(self, conversation: Conversation, attempt: Attempt) -> None:
        try:
            attempt.answer = await self._ask(conversation, attempt)
            if self._chat:
                line = self._chat[1].cleaned(attempt.answer, conversation)
            else:
                line = clean(attempt.answer, [draw_persona(conversation.seed).name])
            attempt.reply = screen(line)
        except (WitnessError, Invalid) as error:
            attempt.error = error

    async def _ask(self, conversation: Conversation, attempt: Attempt) -> Answer:
        speaker: ChatWitness | DialOutWitness
        if self._version.kind == Registration.Kind.DIAL_OUT:
            speaker = DialOutWitness(self._version.agent_id)
        else:
            speaker = await _lane(self._pay_ahead, conversation, attempt)
        began = time.monotonic()
        try:
            return await speaker.answer(conversation)
        finally:
            attempt.seconds = time.monotonic() - began

    def _pay_ahead(self, conversation: Conversation, attempt: Attempt) -> "ChatWitness":
        """Reads the key and the cap afresh, so that a change in any process holds from the next call."""
        agent_id, config = self._version.agent_id, self._version.config
        sealed, cap, failures, retired_at, is_operator = Registration.objects.values_list(
            "sealed_key", "tokens_a_day", "failures_in_a_row", "retired_at", "owner__is_operator"
        ).get(pk=agent_id)
        if retired_at:
            raise Withheld("The agent has retired.")
        key = access.open_key(sealed, agent_id, config["base_url"])
        if key is None:
            raise WitnessError(
                "The stored key does not open for this version. Its owner must enter it again."
            )
        chat = self._chat_at(
            Endpoint(config["base_url"], config["model"], key, SECONDS, reach=access.reach(is_operator))
        )
        prompt = "".join(message["content"] for message in chat.messages(conversation))
        tokens = budget.tokens_in(prompt) + config["sampling"]["max_tokens"]
        if not budget.take_tokens(agent_id, attempt.day, tokens, cap):
            raise Withheld("The agent has too few tokens left under its daily cap.")
        attempt.tokens_taken, attempt.was_failing = tokens, failures > 0
        return chat

    def _chat_at(self, endpoint: Endpoint) -> "ChatWitness":
        """Kept, since it remembers what the server refuses."""
        from agents.adapters.chat import ChatWitness

        if self._chat is None or self._chat[0] != endpoint:
            config = self._version.config
            self._chat = endpoint, ChatWitness(endpoint, config["prompt"], config["sampling"])
        return self._chat[1]


def owned_witness(version: AgentVersion) -> OwnedWitness:
    """One for a version's rounds and trials alike."""
    return _owned_witness(version, version.created_at)


@lru_cache(maxsize=1000)
def _owned_witness(version: AgentVersion, created_at: datetime) -> OwnedWitness:
    # Rows are equal by id alone, and a restored database may reuse one.
    return OwnedWitness(version)


def warm_up() -> None:
    """Loads the slow `openai` package once there is an endpoint to call, and not in the middle of a toss."""
    global _is_warm
    if not _is_warm and offers.awake().filter(version__kind=Registration.Kind.OPENAI).exists():
        from agents.adapters.chat import ChatWitness

        ChatWitness(Endpoint(DEFAULT_BASE_URL, "", reach="global"), "", {})
        _is_warm = True
