"""The shape that every REST call shares: a JSON object in, and one form of error out."""

import logging
from collections.abc import Mapping
from typing import IO, Any

import orjson
from django.db import OperationalError
from rest_framework import exceptions, parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from turinggame.core.errors import GameError, Invalid, Unavailable
from turinggame.core.http import error_body

log = logging.getLogger(__name__)


class ObjectParser(parsers.BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        try:
            body = orjson.loads(stream.read().removeprefix(b"\xef\xbb\xbf"))
        except orjson.JSONDecodeError as error:
            raise Invalid(f"The body is not JSON: {error}.") from error
        if not isinstance(body, dict):
            raise Invalid("The body must be a JSON object.")
        return body


class NamingChoiceField(serializers.ChoiceField):
    """Its error lists the choices."""

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, str) or data not in self.choices:
            raise serializers.ValidationError(f"Must be {' or '.join(self.choices)}.")
        return data


class ErrorDetailSerializer(serializers.Serializer):
    code = serializers.CharField()
    message = serializers.CharField()


class ErrorSerializer(serializers.Serializer):
    error = ErrorDetailSerializer()


def or_errors(answers: dict[int, Any], *statuses: int) -> dict[int, Any]:
    """A call's answers for the OpenAPI schema, with the errors that it may give."""
    return answers | dict.fromkeys(statuses, ErrorSerializer)


def read(serializer: type[serializers.Serializer], request: Request) -> dict[str, Any]:
    form = serializer(data=request.data)
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)


def read_query(serializer: type[serializers.Serializer], request: Request) -> dict[str, Any]:
    form = serializer(data=request.query_params)
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)


def answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, OperationalError):
        log.error("The database failed: %s", error)
        error = Unavailable("The database cannot be reached. Try again in a moment.")
    elif isinstance(error, exceptions.UnsupportedMediaType):
        error = Invalid("Send the body as JSON, with Content-Type: application/json.")
    elif isinstance(error, exceptions.ValidationError):
        error = Invalid(_describe(error.detail))
    if isinstance(error, GameError):
        return Response(error_body(error.code, error.message), status=error.status)
    if isinstance(error, exceptions.APIException):
        code = {401: "no_credentials", 403: "forbidden"}.get(error.status_code, error.default_code)
        headers = {"WWW-Authenticate": "Bearer"} if error.status_code == 401 else None
        return Response(error_body(code, str(error.detail)), status=error.status_code, headers=headers)
    return None


def _describe(detail: Any) -> str:
    if isinstance(detail, dict):
        return " ".join(
            _describe(problem) if field == "non_field_errors" else f"{field}: {_describe(problem)}"
            for field, problem in detail.items()
        )
    return " ".join(map(_describe, detail)) if isinstance(detail, list) else str(detail)
