"""Sends a question to the model's server, learns what that server takes, and says what a refusal means."""

import json
import re
import threading
from typing import Any

from agents.adapters import keys, responses
from agents.adapters.complaints import TOKEN_LIMITS, Complaint
from agents.adapters.endpoint import Answer, Endpoint
from agents.witness import WitnessError
from judges.protocol import NotNow
from judges.zeroshot import rubric
from judges.zeroshot.errors import NoVerdict, TooLong
from judges.zeroshot.evidence import Evidence
from turinggame.core.outbound.client import GuardedClient
from turinggame.core.outbound.results import CallFailed

# What a server does not take.
Quirks = frozenset[str]
SCHEMA, _SYSTEM, _TEMPERATURE = "response_format", "system", "temperature"

_ABOUT_THE_SCHEMA = re.compile(r"response.?format|schema|grammar|structured.output|guided|json.mode")
# These come with a 400 from some providers, and no exhibit would fare better.
_ABOUT_THE_ACCOUNT = re.compile(
    r"credit|quota|billing|balance|api[ _]key|https"
    r"|model.{0,200}(not.found|not exist)|(unknown|invalid|no such|not a valid) model"
)
_FLAGGED = re.compile(r"moderation|flagged|content.?(filter|policy|management)|safety")
_ABOUT_AUDIO = re.compile(r"audio|multi-?modal|either text or image_url|content\S{0,3} \w+ be a string")


class Server:
    """Several threads may share one."""

    def __init__(self, endpoint: Endpoint, most_calls: int | None) -> None:
        self._endpoint, self._most_calls = endpoint, most_calls
        self._calls, self._lock = 0, threading.Lock()
        self.quirks: Quirks = frozenset()

    def remember(self, quirks: Quirks) -> None:
        with self._lock:
            self.quirks |= quirks

    async def ask(
        self, challenge: str, evidence: Evidence, quirks: Quirks, tokens: int, temperature: float
    ) -> tuple[Answer, Quirks]:
        """The answer, and the quirks that it took. Each is tried once. Raises NotNow or NoVerdict."""
        while True:
            options = _options(challenge, quirks, tokens, temperature)
            result = await self._send(options | {"messages": _messages(challenge, evidence, quirks)})
            if isinstance(result, Answer):
                return result, quirks
            if result.too_long:
                raise TooLong("That is too long for the model's context.")
            if sense := _missing_sense(result, evidence):
                raise NoVerdict(f"The model takes no {sense}. Choose a model that does.")
            if not (quirk := _quirk_in(result, quirks)):
                raise self._meaning_of(result, options)
            quirks |= {quirk}

    async def _send(self, body: dict[str, Any]) -> Answer | Complaint:
        self._count()
        endpoint = self._endpoint
        headers = {"Accept": "application/json", "Content-Type": "application/json"}
        if endpoint.key:
            headers["Authorization"] = f"Bearer {endpoint.key}"
        encoded = json.dumps({"model": endpoint.model} | body).encode()
        try:
            client = GuardedClient(endpoint.base_url, endpoint.reach, headers)
            response = await client.post("/chat/completions", encoded, endpoint.seconds)
            result = responses.read(response, endpoint.base_url)
            if isinstance(result, Answer):
                keys.check_absent(endpoint.key, result.text)
        except (CallFailed, WitnessError) as failure:
            raise NotNow(str(failure)) from None
        return result

    def _count(self) -> None:
        with self._lock:
            if self._most_calls is not None and self._calls >= self._most_calls:
                raise NotNow(f"The cap on calls to the model, {self._most_calls}, has been reached.")
            self._calls += 1

    def _meaning_of(self, complaint: Complaint, options: dict[str, Any]) -> Exception:
        """In our words, since the server's may quote the key."""
        if complaint.status in (400, 403, 422) and _FLAGGED.search(complaint.text):
            return NoVerdict("The model's provider refused to answer.")
        sentence = str(complaint.error(self._endpoint, options)).replace("this agent", "this judge")
        if complaint.status in (400, 422) and not _ABOUT_THE_ACCOUNT.search(complaint.text):
            return NoVerdict(sentence)
        return NotNow(sentence, complaint.retry_after)


def _options(challenge: str, quirks: Quirks, tokens: int, temperature: float) -> dict[str, Any]:
    # The limit on tokens is the limit on the bill, so it is never dropped.
    limit = TOKEN_LIMITS[TOKEN_LIMITS[0] in quirks]
    options = {limit: tokens, _TEMPERATURE: temperature, SCHEMA: rubric.response_format(challenge)}
    return {name: value for name, value in options.items() if name not in quirks}


def _messages(challenge: str, evidence: Evidence, quirks: Quirks) -> list[dict[str, Any]]:
    instructions = rubric.instructions(challenge)
    if _SYSTEM in quirks:
        return [{"role": "user", "content": evidence.content(instructions)}]
    return [{"role": "system", "content": instructions}, {"role": "user", "content": evidence.content()}]


def _missing_sense(complaint: Complaint, evidence: Evidence) -> str | None:
    if not evidence.attachment or _ABOUT_THE_SCHEMA.search(complaint.text):
        return None
    if evidence.attachment["type"] == "image_url":
        return "pictures" if complaint.refuses_pictures else None
    is_refusal = complaint.status in (200, 400, 404, 415, 422, 500, 501)
    is_about_audio = _ABOUT_AUDIO.search(complaint.text) and not _ABOUT_THE_ACCOUNT.search(complaint.text)
    return "audio" if is_refusal and is_about_audio else None


def _quirk_in(complaint: Complaint, known: Quirks) -> str | None:
    if _SYSTEM not in known and complaint.refuses_system:
        return _SYSTEM
    if refused := complaint.refused_parameter({TOKEN_LIMITS[0], _TEMPERATURE} - known):
        return refused
    if SCHEMA in known or _ABOUT_THE_ACCOUNT.search(complaint.text) or _FLAGGED.search(complaint.text):
        return None
    is_named = complaint.status in (200, 404, 500, 501) and _ABOUT_THE_SCHEMA.search(complaint.text)
    # Many servers do not say what they object to, and this is the likeliest.
    return SCHEMA if is_named or complaint.status in (400, 422) else None
