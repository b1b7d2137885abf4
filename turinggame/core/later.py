"""Lets a view hand its body to the event loop, so that a slow model or reader holds no view thread."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from asgiref.sync import async_to_sync
from django.http import StreamingHttpResponse
from rest_framework.request import Request

_SLOT = "turinggame.later"


def later(request: Request, body: AsyncIterator[bytes], content_type: str) -> StreamingHttpResponse:
    """The status is 200, so the view must have made its refusals by now."""
    slot = request.META.get("asgi.scope", {}).get(_SLOT)
    if slot is None:
        return StreamingHttpResponse(async_to_sync(_gathered)(body), content_type=content_type)
    slot.append(body)
    return StreamingHttpResponse([], content_type=content_type)


async def _gathered(body: AsyncIterator[bytes]) -> list[bytes]:
    return [chunk async for chunk in body]


class LaterBodies:
    def __init__(self, app: Any) -> None:
        self._app = app

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        slot: list[AsyncIterator[bytes]] = []
        held: list[dict[str, Any]] = []

        async def send_or_hold(message: dict[str, Any]) -> None:
            # A middleware may yet have failed, and then its error goes out instead.
            if held or (slot and message.get("status") == 200):
                held.append(message)
            else:
                await send(message)

        await self._app({**scope, _SLOT: slot}, receive, send_or_hold)
        if not held:
            return
        hung_up = asyncio.create_task(_until_hung_up(receive))
        try:
            # Before the status, so that a fault here is not sent as a 200.
            first = await anext(slot[0], b"")
            await send(held[0])
            await send({"type": "http.response.body", "body": first, "more_body": True})
            async for chunk in slot[0]:
                if hung_up.done():
                    return
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            hung_up.cancel()


async def _until_hung_up(receive: Any) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
