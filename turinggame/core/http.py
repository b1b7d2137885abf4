"""What every HTTP request and answer passes through."""

from collections.abc import Callable
from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]

MAX_BODY_BYTES = 64 * 1024

_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"


def content_security_policy(view: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = view(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def error_body(code: str, message: str) -> dict[str, Any]:
    return {"error": {"code": code, "message": message}}


class WholeBody:
    """Reads a request's body on the event loop, so that a slow or huge upload holds no view thread."""

    def __init__(self, app: Any) -> None:
        self._app = app

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        body = bytearray()
        while True:
            part = await receive()
            if part["type"] == "http.disconnect":
                return
            body += part.get("body", b"")
            if len(body) > MAX_BODY_BYTES:
                await self._refuse(send)
                return
            if not part.get("more_body"):
                break

        unread = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> dict[str, Any]:
            return unread.pop() if unread else await receive()

        framing = (b"content-length", b"transfer-encoding")
        headers = [header for header in scope["headers"] if header[0] not in framing]
        headers.append((b"content-length", b"%d" % len(body)))
        await self._app({**scope, "headers": headers}, replay, send)

    @staticmethod
    async def _refuse(send: Any) -> None:
        error = error_body("too_large", f"A request's body may be {MAX_BODY_BYTES // 1024} KiB at most.")
        headers = [(b"content-type", b"application/json")]
        await send({"type": "http.response.start", "status": 400, "headers": headers})
        await send({"type": "http.response.body", "body": orjson.dumps(error)})
