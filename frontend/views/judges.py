"""The AI judges: a page for anyone, and the operator's, which works through the REST calls."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from frontend.views.errors import shows_errors
from games.judging import operating, selectors
from turinggame.accounts.authentication import player
from turinggame.core.errors import Forbidden


@require_safe
def bench(request: HttpRequest) -> HttpResponse:
    return render(request, "frontend/judges.html", selectors.for_anyone())


@require_safe
@login_required
@ensure_csrf_cookie
@shows_errors
def operate(request: HttpRequest) -> HttpResponse:
    if not player(request).is_operator:
        raise Forbidden("This page is for the site's operator.")
    return render(request, "frontend/operator_judges.html", {"usual_cap": operating.USUAL_CAP})


urlpatterns = [path("judges", bench), path("operator/judges", operate)]
