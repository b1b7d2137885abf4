"""REST calls that make players."""

from typing import Any

from django.contrib.auth import update_session_auth_hash
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.authentication import SessionAuthentication
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from turinggame.accounts import services
from turinggame.accounts.authentication import guest_of
from turinggame.accounts.consent import WORDINGS
from turinggame.accounts.models import Purpose, User
from turinggame.accounts.visitors import address_of
from turinggame.core.api import or_errors, read


class GuestSerializer(serializers.Serializer):
    consent = serializers.BooleanField(help_text=WORDINGS[Purpose.PLAY].text)

    def validate_consent(self, given: bool) -> bool:
        if not given:
            raise serializers.ValidationError(f"Playing needs a yes to this: {WORDINGS[Purpose.PLAY].text}")
        return given


class CredentialsSerializer(serializers.Serializer):
    username = serializers.CharField()
    password = serializers.CharField(trim_whitespace=False)


class AccountSerializer(GuestSerializer, CredentialsSerializer):
    pass


class TokenSerializer(serializers.Serializer):
    token = serializers.CharField()
    name = serializers.CharField()


def _with_new_token(user: User) -> Response:
    answer: dict[str, Any] = {"token": services.issue_token(user), "name": user.name}
    return Response(answer, status=201)


class Guests(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(request=GuestSerializer, responses=or_errors({201: TokenSerializer}, 400, 429))
    def post(self, request: Request) -> Response:
        """Makes a guest."""
        read(GuestSerializer, request)
        return _with_new_token(services.create_guest(address_of(request)))


class Accounts(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=AccountSerializer, responses=or_errors({201: TokenSerializer}, 400, 401, 409, 429))
    def post(self, request: Request) -> Response:
        """Makes an account. Called with a guest's credentials, it keeps that guest's history."""
        body = read(AccountSerializer, request)
        guest = guest_of(request)
        user = services.sign_up(body["username"], body["password"], address_of(request), guest)
        if guest and isinstance(request.successful_authenticator, SessionAuthentication):
            # A session is tied to the password, so the new one would sign this browser out.
            update_session_auth_hash(request, user)
        return _with_new_token(user)


class Tokens(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(request=CredentialsSerializer, responses=or_errors({201: TokenSerializer}, 400, 429))
    def post(self, request: Request) -> Response:
        """Gives an account a new token."""
        body = read(CredentialsSerializer, request)
        return _with_new_token(services.sign_in(body["username"], body["password"], address_of(request)))


urlpatterns = [
    path("guests", Guests.as_view()),
    path("accounts", Accounts.as_view()),
    path("tokens", Tokens.as_view()),
]
