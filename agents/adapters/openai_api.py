"""The one module that calls an OpenAI-compatible server. It bounds each call in time and in bytes."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

import httpx2
import openai

from agents.adapters import responses
from agents.adapters.endpoint import Answer, Endpoint
from agents.adapters.turns import ChatMessage
from agents.witness import WitnessError

MAX_RESPONSE_BYTES = 256_000
_OWN_HEADERS = frozenset({"accept", "content-length", "content-type", "host", "user-agent"})


class ModelClient:
    """Make one off the event loop, since the first loads libraries and certificates. Raises WitnessError."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._renamed: dict[str, str | None] = {}
        _prepare()

    async def chat(self, messages: list[ChatMessage], **sampling: Any) -> Answer:
        return await self._ask("/chat/completions", {"messages": messages}, sampling)

    async def complete(self, prompt: str, **sampling: Any) -> Answer:
        return await self._ask("/completions", {"prompt": prompt}, sampling)

    async def _ask(self, path: str, question: dict[str, Any], sampling: Mapping[str, Any]) -> Answer:
        try:
            async with asyncio.timeout(self.endpoint.seconds):
                return await self._negotiate(path, question, sampling)
        except TimeoutError:
            raise WitnessError(f"The model did not answer within {self.endpoint.seconds:g} s.") from None

    async def _negotiate(self, path: str, question: dict[str, Any], sampling: Mapping[str, Any]) -> Answer:
        """Sends again without each parameter that the server refuses, and remembers to leave it out."""
        while True:
            names = {name: self._renamed.get(name, name) for name in sampling}
            options = {sent: sampling[name] for name, sent in names.items() if sent}
            response = await self._post(path, {"model": self.endpoint.model, **question, **options})
            if response.is_success:
                return responses.read_answer(response.content)
            untouched = [name for name, sent in names.items() if sent == name]
            refused = responses.refused_parameter(response.status_code, response.content, untouched)
            if refused is None:
                raise WitnessError(responses.explain(response.status_code, response.content))
            # The limit on tokens is the limit on the bill, so it is never dropped.
            self._renamed[refused] = "max_completion_tokens" if refused == "max_tokens" else None

    async def _post(self, path: str, body: dict[str, Any]) -> httpx2.Response:
        try:
            # A connection for each call: replies are seconds apart, and no pool outlives its event loop.
            async with self._connect() as client:
                return await client.post(path, cast_to=httpx2.Response, body=body)
        except openai.APIStatusError as error:
            return error.response
        except openai.OpenAIError as error:
            raise WitnessError(_why_unreachable(error)) from None
        except (httpx2.InvalidURL, ValueError, ImportError):
            raise WitnessError(
                "The address of the model's server, or of its proxy, cannot be used."
            ) from None

    def _connect(self) -> openai.AsyncOpenAI:
        http = httpx2.AsyncClient(
            verify=_prepare(),
            trust_env=self.endpoint.uses_environment,
            follow_redirects=False,
            event_hooks={"request": [self._set_headers], "response": [_bound]},
        )
        return openai.AsyncOpenAI(
            base_url=self.endpoint.base_url,
            # Left empty, the SDK would fall back on the operator's own key.
            api_key=self.endpoint.key or "none",
            http_client=http,
            max_retries=0,
            timeout=None,
        )

    async def _set_headers(self, request: httpx2.Request) -> None:
        if not self.endpoint.uses_environment:
            for name in set(request.headers) - _OWN_HEADERS:
                del request.headers[name]
            if self.endpoint.key:
                request.headers["authorization"] = f"Bearer {self.endpoint.key}"
        request.headers["accept-encoding"] = "identity"


@cache
def _prepare() -> ssl.SSLContext:
    """Does the slow first-time work of an HTTP client."""
    context = httpx2.create_ssl_context()
    httpx2.AsyncHTTPTransport(verify=context)
    with suppress(ImportError):
        import_module("anyio._backends._asyncio")
    return context


async def _bound(response: httpx2.Response) -> None:
    # A few compressed bytes can swell to any size.
    if response.headers.get("content-encoding", "identity").lower() not in ("identity", ""):
        raise WitnessError("The model's server compressed its answer, though it was asked not to.")
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _BoundedStream(response.stream)


class _BoundedStream(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > MAX_RESPONSE_BYTES:
                raise WitnessError(f"The model's answer was longer than {MAX_RESPONSE_BYTES // 1000} kB.")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


def _why_unreachable(error: openai.OpenAIError) -> str:
    if "CERTIFICATE_VERIFY_FAILED" in str(error.__cause__):
        return "The certificate of the model's server cannot be trusted."
    if isinstance(error.__cause__, httpx2.ReadError | httpx2.RemoteProtocolError):
        return "The model's server closed the connection before it had answered."
    return "The model's server cannot be reached."
