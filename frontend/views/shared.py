"""What several pages need."""

from collections.abc import Callable
from typing import Any

from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from turinggame.accounts.consent import WORDINGS
from turinggame.accounts.models import Purpose, User
from turinggame.core.errors import GameError

PLAY_WORDING = WORDINGS[Purpose.PLAY].text


def next_page(request: HttpRequest, default: str) -> str:
    """The `next` parameter where it is a path on this site."""
    wanted = request.GET.get("next", "")
    is_local = (
        wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
    )
    return wanted if is_local else default


def credentials_page(
    request: HttpRequest, template: str, submit: Callable[[str, str], User], then: str
) -> HttpResponse:
    """A username and password form, which signs in the user that `submit` gives."""
    username = request.POST.get("username", "")
    context: dict[str, Any] = {"username": username, "wording": PLAY_WORDING, "next": next_page(request, "")}
    if request.method != "POST":
        return render(request, template, context)
    try:
        user = submit(username, request.POST.get("password", ""))
    except GameError as error:
        return render(request, template, context | {"error": error}, status=error.status)
    auth.login(request, user)
    return redirect(then)
