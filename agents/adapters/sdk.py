"""Calls the operator's own provider through OpenAI's SDK, which honours their proxy and OPENAI_* settings."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import suppress
from importlib import import_module
from typing import Any
from weakref import WeakKeyDictionary

import httpx2
import openai

from agents.adapters.endpoint import Endpoint
from agents.adapters.keys import masked
from turinggame.core.outbound.client import MAX_RESPONSE_BYTES, tls_context, why_unreachable
from turinggame.core.outbound.exchange import CLOSED_EARLY, COMPRESSED, too_large
from turinggame.core.outbound.results import CallFailed, Response

# They write out what the server sent, which may echo the key.
_LOGGERS = ("openai._base_client", "openai._response", "httpx2", "httpcore2.http11", "httpcore2.proxy")
_keys: set[str] = set()


class SdkClient:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._clients: WeakKeyDictionary[asyncio.AbstractEventLoop, openai.AsyncOpenAI] = WeakKeyDictionary()
        _keys.add(endpoint.key)
        for name in _LOGGERS:
            logging.getLogger(name).addFilter(_mask_keys)
        # The slow first-time work of an HTTP client.
        httpx2.AsyncHTTPTransport(verify=tls_context())
        with suppress(ImportError):
            import_module("anyio._backends._asyncio")

    async def post(self, path: str, body: dict[str, Any]) -> Response:
        try:
            response = await self._client().post(path, cast_to=httpx2.Response, body=body)
        except openai.APIStatusError as error:
            response = error.response
        except openai.OpenAIError as error:
            raise CallFailed(_why_failed(error)) from None
        except (httpx2.InvalidURL, ValueError, ImportError):
            raise CallFailed("The address of the model's server, or of its proxy, cannot be used.") from None
        return Response(response.status_code, dict(response.headers), response.content)

    def _client(self) -> openai.AsyncOpenAI:
        loop = asyncio.get_running_loop()
        if loop not in self._clients:
            http = httpx2.AsyncClient(
                verify=tls_context(),
                follow_redirects=False,
                # Replies are seconds apart, and no connection may outlive its event loop.
                limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
                event_hooks={"request": [_ask_uncompressed], "response": [_bound]},
            )
            self._clients[loop] = openai.AsyncOpenAI(
                base_url=self._endpoint.base_url,
                api_key=self._endpoint.key or "none",
                http_client=http,
                max_retries=0,
                timeout=None,
            )
        return self._clients[loop]


def _mask_keys(record: logging.LogRecord) -> bool:
    record.msg, record.args, record.exc_info = record.getMessage(), None, None
    for key in tuple(_keys):
        record.msg = masked(record.msg, key)
    return True


async def _ask_uncompressed(request: httpx2.Request) -> None:
    request.headers["accept-encoding"] = "identity"


async def _bound(response: httpx2.Response) -> None:
    if response.headers.get("content-encoding", "identity").lower() not in ("identity", ""):
        raise CallFailed(COMPRESSED)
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
                raise too_large(MAX_RESPONSE_BYTES)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


def _why_failed(error: BaseException) -> str:
    if isinstance(error.__cause__, CallFailed):
        return str(error.__cause__)
    if isinstance(error.__cause__, httpx2.ReadError | httpx2.RemoteProtocolError):
        return CLOSED_EARLY
    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    return why_unreachable(causes)
