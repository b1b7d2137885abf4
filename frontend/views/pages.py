"""Pages that anyone can read."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.views.decorators.http import require_safe

from frontend.views.shared import PLAY_WORDING
from games.rules.formats import FORMATS


@require_safe
def leaderboard(request: HttpRequest) -> HttpResponse:
    return render(request, "frontend/leaderboard.html")


@require_safe
def about(request: HttpRequest) -> HttpResponse:
    return render(request, "frontend/about.html", {"wording": PLAY_WORDING, "formats": FORMATS})


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("art/mark.svg"))
