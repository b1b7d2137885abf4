"""The way into a round. Tickets and play itself go through the public API, from the pages' scripts."""

from django.contrib import auth
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe

from frontend.views.errors import shows_errors
from frontend.views.shared import PLAY_WORDING
from games.live import selectors
from games.live.models import Kind, Medium, Round
from games.rules.formats import FORMATS, PROVE
from judges import bench
from turinggame.accounts import consent, services
from turinggame.accounts.authentication import player
from turinggame.accounts.models import Purpose
from turinggame.accounts.visitors import address_of
from turinggame.core.answers import CHALLENGES
from turinggame.core.errors import NotFound
from turinggame.core.openers import OPENERS


@require_safe
@ensure_csrf_cookie
def home(request: HttpRequest) -> HttpResponse:
    context = {"wording": PLAY_WORDING, "formats": FORMATS, "challenges": CHALLENGES}
    return render(request, "frontend/home.html", context)


@require_safe
@ensure_csrf_cookie
def prove(request: HttpRequest) -> HttpResponse:
    return render(request, "frontend/prove.html", {"wording": PLAY_WORDING, "questions": PROVE.questions})


@require_POST
@shows_errors
def enter(request: HttpRequest) -> HttpResponse:
    """The click beside the wording for play: a yes from this player, who becomes a guest if they are new."""
    if request.user.is_authenticated:
        consent.give(player(request), Purpose.PLAY)
    else:
        auth.login(request, services.create_guest(address_of(request)))
    return HttpResponse(status=204)


@require_safe
@ensure_csrf_cookie
def waiting(request: HttpRequest) -> HttpResponse:
    return render(request, "frontend/waiting.html") if request.user.is_authenticated else redirect("/")


@require_safe
@ensure_csrf_cookie
def join(request: HttpRequest, code: str) -> HttpResponse:
    """Only reads the invite, since chat apps fetch a link to preview it."""
    try:
        invitation = selectors.invitation(code)
    except NotFound:
        return render(request, "frontend/join_lapsed.html", status=404)
    context = {"code": code, "invitation": invitation, "wording": PLAY_WORDING}
    return render(request, "frontend/join.html", context)


@require_safe
@login_required
@ensure_csrf_cookie
@shows_errors
def round_page(request: HttpRequest, round_id: str) -> HttpResponse:
    """Holds the id and nothing else of a round with a hidden partner, so it cannot give the answer away."""
    round = selectors.seat_of(player(request), round_id).round
    context = _for_proving(round) if round.kind == Kind.PROVE else {"openers": OPENERS}
    return render(request, "frontend/round.html", {"round_id": round_id, **context})


def _for_proving(round: Round) -> dict[str, object]:
    """No openers, since a suggestion would be judged as the player's own words."""
    return {
        "is_proving": True,
        "is_spoken": round.medium == Medium.VOICE,
        "judge_order": " ".join(judge.slug for judge in bench.strongest_first()),
        "openers": [],
    }
