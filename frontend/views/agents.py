"""The agents' pages. What they change, they change through the owners' API."""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from frontend.views.errors import shows_errors
from frontend.views.shared import PLAY_WORDING
from games.reports import profiles
from turinggame.accounts.models import User
from turinggame.core.errors import NotFound


@require_safe
def directory(request: HttpRequest) -> HttpResponse:
    return render(request, "frontend/agents.html", {"has_account": _account(request) is not None})


@require_safe
@ensure_csrf_cookie
def register(request: HttpRequest) -> HttpResponse:
    if _account(request) is None:
        return _by_way_of("/signup", request)
    return render(request, "frontend/agent_new.html")


@require_safe
@ensure_csrf_cookie
@shows_errors
def public_page(request: HttpRequest, slug: str) -> HttpResponse:
    account = _account(request)
    context = {"agent": profiles.profile(slug, account), "has_account": account is not None}
    return render(request, "frontend/agent.html", context | {"wording": PLAY_WORDING})


@require_safe
@ensure_csrf_cookie
@shows_errors
def manage(request: HttpRequest, slug: str) -> HttpResponse:
    account = _account(request)
    if account is None:
        return _by_way_of("/signin", request)
    agent = profiles.profile(slug, account)
    if not agent["yours"]:
        raise NotFound("You have no agent at this address.")
    return render(request, "frontend/agent_manage.html", {"agent": agent})


@require_safe
def duel(request: HttpRequest, duel_id: str) -> HttpResponse:
    return render(request, "frontend/duel.html", {"duel_id": duel_id})


def _account(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) and not request.user.is_guest else None


def _by_way_of(page: str, request: HttpRequest) -> HttpResponse:
    return redirect(f"{page}?{urlencode({'next': request.path})}")
