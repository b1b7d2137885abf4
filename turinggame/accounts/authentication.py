"""Who is calling: by Bearer token or by cookie, over HTTP or at a socket's handshake."""

from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, parse_cookie
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from turinggame.accounts.models import User
from turinggame.accounts.services import user_with_token
from turinggame.core.errors import Forbidden


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        token = bearer_token(request.headers.get("Authorization", ""))
        if token is None:
            return None
        user = user_with_token(token)
        if user is None:
            raise AuthenticationFailed("That token is not known here.")
        return user, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "bearer"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def player(request: HttpRequest | Request) -> User:
    """The user behind a request that a permission check has already let in."""
    assert isinstance(request.user, User)
    return request.user


def guest_of(request: HttpRequest | Request) -> User | None:
    return request.user if isinstance(request.user, User) and request.user.is_guest else None


def socket_user(scope: dict[str, Any]) -> User | None:
    """A browser sends its cookie from any site's page, so a cookie counts only with our own Origin."""
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    token = bearer_token(headers.get("authorization", ""))
    if token is not None:
        return user_with_token(token)
    if not _is_own_origin(headers.get("origin", ""), headers.get("host", "")):
        return None
    request = HttpRequest()
    session_key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    user = auth.get_user(request)
    return user if isinstance(user, User) else None


def bearer_token(header: str) -> str | None:
    scheme, _, token = header.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def _is_own_origin(origin: str, host: str) -> bool:
    try:
        return bool(origin) and (origin == settings.PUBLIC_URL or urlsplit(origin).netloc == host != "")
    except ValueError:
        return False


def socket_player(scope: dict[str, Any]) -> User:
    user = socket_user(scope)
    if user is None:
        raise Forbidden("Send a Bearer token, or the cookie with this site's Origin.")
    return user
