"""Error pages. They are rendered without the request, so they work while the database does not."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from turinggame.core.errors import GameError
from turinggame.core.http import error_body

_TITLES = {
    400: "That did not compute",
    403: "Not this way",
    404: "Nobody here",
    500: "Definitely a machine's fault",
}


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return _answer(request, 404, "not_found", "There is nothing at this address.")


def server_error(request: HttpRequest) -> HttpResponse:
    return _answer(request, 500, "server_error", "Something broke on our side. Try again in a moment.")


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        message = "This site does not answer to that name. Its operator can set TURINGGAME_PUBLIC_URL to it."
        return _answer(request, 400, "unknown_host", message)
    return _answer(request, 400, "invalid", "The request could not be read.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = (
        "That page was out of date, or cookies are off. Allow this site's cookies, reload and try again."
    )
    return _answer(request, 403, "forbidden", message)


def shows_errors(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Answers a GameError with its own message and status."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except GameError as error:
            return _answer(request, error.status, error.code, error.message)

    return guarded


def _answer(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    if request.path.startswith("/api/") or request.headers.get("Accept") == "application/json":
        return JsonResponse(error_body(code, message), status=status)
    context = {"status": status, "title": _TITLES.get(status, "Not just now"), "message": message}
    return HttpResponse(render_to_string("frontend/error.html", context), status=status)
