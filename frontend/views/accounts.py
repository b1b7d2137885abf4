"""Signing up, in and out, and a player's own page."""

from functools import partial

from django.contrib import auth
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from frontend.views.errors import shows_errors
from frontend.views.shared import credentials_page, next_page
from games.live import selectors
from turinggame.accounts import consent, services
from turinggame.accounts.authentication import guest_of, player
from turinggame.accounts.models import Purpose
from turinggame.accounts.visitors import address_of
from turinggame.core.errors import Forbidden, Invalid

HISTORY_ROUNDS = 50


def sign_up(request: HttpRequest) -> HttpResponse:
    guest, then = guest_of(request), next_page(request, "/me")
    if request.user.is_authenticated and guest is None:
        return redirect(then)
    submit = partial(services.sign_up, address=address_of(request), guest=guest)
    return credentials_page(request, "frontend/signup.html", submit, then)


def sign_in(request: HttpRequest) -> HttpResponse:
    submit = partial(services.sign_in, address=address_of(request))
    return credentials_page(request, "frontend/signin.html", submit, next_page(request, "/"))


def sign_out(request: HttpRequest) -> HttpResponse:
    if request.method != "POST" and request.user.is_authenticated:
        return render(request, "frontend/signout.html")
    if request.method == "POST":
        auth.logout(request)
    return redirect("/")


@require_safe
@login_required
def profile(request: HttpRequest) -> HttpResponse:
    user = player(request)
    agreed = consent.standing(user)
    rounds = selectors.history(user, HISTORY_ROUNDS)
    context = {
        "rounds": rounds,
        "is_cut": len(rounds) == HISTORY_ROUNDS,
        "judged": sum(past.correct is not None for past in rounds),
        "right": sum(past.correct is True for past in rounds),
        "choices": [
            {"purpose": purpose.value, "text": consent.WORDINGS[purpose].text, "on": purpose in agreed}
            for purpose in consent.OPTIONAL
        ],
    }
    return render(request, "frontend/profile.html", context)


@require_POST
@shows_errors
def choose_consent(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        raise Forbidden("You are signed out. Sign in again to change this.")
    purpose, answer = request.POST.get("purpose", ""), request.POST.get("answer")
    if purpose not in consent.OPTIONAL or answer not in ("yes", "no"):
        raise Invalid(f"Give a purpose ({', '.join(consent.OPTIONAL)}) and an answer (yes or no).")
    change = consent.give if answer == "yes" else consent.withdraw
    change(player(request), Purpose(purpose))
    return HttpResponse(status=204)
