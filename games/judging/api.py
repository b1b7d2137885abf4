"""The REST calls about AI judges: a list for anyone, and the operator's controls."""

from collections.abc import AsyncIterator

import orjson
from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.judging import backfills, operating, selectors, trying
from games.judging.serializers import (
    BenchSerializer,
    JudgeTermsSerializer,
    JudgeTriedSerializer,
    OperatedBenchSerializer,
    OperatedJudgeSerializer,
)
from turinggame.accounts.authentication import player
from turinggame.core.api import or_errors, read
from turinggame.core.errors import Conflict, Forbidden
from turinggame.core.later import later
from turinggame.core.limits import Limit

_TRIES = Limit("tries of a judge", 10, 60)


class Bench(APIView):
    authentication_classes = ()
    permission_classes = (AllowAny,)

    @extend_schema(responses={200: BenchSerializer})
    def get(self, request: Request) -> Response:
        """Lists the AI judges, with how often each is right."""
        return Response(selectors.for_anyone())


class _ForOperators(APIView):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if not player(request).is_operator:
            raise Forbidden("Only the site's operator manages the AI judges.")


def _shown(slug: str, status: int = 200) -> Response:
    operating.seated_as(slug)
    return Response(
        next(judge for judge in selectors.for_operators() if judge["slug"] == slug), status=status
    )


class Judges(_ForOperators):
    @extend_schema(responses=or_errors({200: OperatedBenchSerializer}, 401, 403))
    def get(self, request: Request) -> Response:
        """Lists the AI judges, with their settings, use and last errors."""
        return Response({"judges": selectors.for_operators()})

    @extend_schema(
        request=JudgeTermsSerializer, responses=or_errors({201: OperatedJudgeSerializer}, 400, 401, 403, 409)
    )
    def post(self, request: Request) -> Response:
        """Adds a model at an OpenAI-compatible address as a judge."""
        return _shown(operating.add(read(JudgeTermsSerializer, request)), 201)


class OneJudge(_ForOperators):
    @extend_schema(
        request=JudgeTermsSerializer,
        responses=or_errors({200: OperatedJudgeSerializer}, 400, 401, 403, 404, 409),
    )
    def patch(self, request: Request, slug: str) -> Response:
        """Pauses, resumes or caps any judge, and changes the rest of one that was added."""
        terms = JudgeTermsSerializer(data=request.data, partial=True)
        terms.is_valid(raise_exception=True)
        operating.change(slug, terms.validated_data)
        return _shown(slug)

    @extend_schema(responses=or_errors({204: None}, 401, 403, 404, 409))
    def delete(self, request: Request, slug: str) -> Response:
        """Removes a judge that was added, and erases its key."""
        operating.remove(slug)
        return Response(status=204)


class Try(_ForOperators):
    @extend_schema(request=None, responses=or_errors({200: JudgeTriedSerializer}, 401, 403, 404, 409, 429))
    def post(self, request: Request, slug: str) -> HttpResponseBase:
        """Asks an added judge for a verdict on a made-up exhibit, for each of its senses."""
        seated = operating.seated_as(slug)
        if not seated.is_outside:
            raise Conflict("Only a judge that was added has a server to try.", "built_in")
        _TRIES.spend(str(player(request).pk))

        async def body() -> AsyncIterator[bytes]:
            yield orjson.dumps(await trying.try_out(seated))

        return later(request, body(), "application/json")


class Backfill(_ForOperators):
    @extend_schema(request=None, responses=or_errors({202: OperatedJudgeSerializer}, 401, 403, 404, 409))
    def post(self, request: Request, slug: str) -> Response:
        """Runs the judge over the past rounds and the items that it has not judged, or failed on."""
        backfills.start(operating.seated_as(slug))
        return _shown(slug, 202)

    @extend_schema(responses=or_errors({204: None}, 401, 403, 404))
    def delete(self, request: Request, slug: str) -> Response:
        """Stops that run. The verdicts that it has given stay."""
        backfills.cancel(operating.seated_as(slug).member.slug)
        return Response(status=204)


urlpatterns = [
    path("judges", Bench.as_view()),
    path("operator/judges", Judges.as_view()),
    path("operator/judges/<slug:slug>", OneJudge.as_view()),
    path("operator/judges/<slug:slug>/try", Try.as_view()),
    path("operator/judges/<slug:slug>/backfill", Backfill.as_view()),
]
