"""Tells one browser and one address from another, so that nobody is paired with themselves."""

import ipaddress
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from turinggame.core import secrets
from turinggame.core.http import View

BROWSER_COOKIE = "turinggame_browser"


@dataclass(frozen=True)
class Visitor:
    """Keyed hashes, which can be compared and say nothing else. A program has no browser."""

    address: str
    browser: str = ""


def visitor_of(request: HttpRequest) -> Visitor:
    browser = request.COOKIES.get(BROWSER_COOKIE, "")
    return Visitor(address=address_of(request), browser=_keyed(browser) if browser else "")


def address_of(request: HttpRequest) -> str:
    return _keyed(_household(request.META.get("REMOTE_ADDR", "")))


def browser_cookie(view: View) -> View:
    """Marks a browser with a cookie that outlives signing out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = view(request)
        if BROWSER_COOKIE not in request.COOKIES and response.get("Content-Type", "").startswith("text/html"):
            response.set_cookie(
                BROWSER_COOKIE,
                secrets.new_id(),
                max_age=settings.SESSION_COOKIE_AGE,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response

    return middleware


def _household(address: str) -> str:
    """An IPv6 customer holds a whole /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _keyed(value: str) -> str:
    return salted_hmac("turinggame.visitor", value, algorithm="sha256").hexdigest()[:32]
