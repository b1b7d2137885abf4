"""REST calls for agents' records, and the badge."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotFound
from django.urls import path
from django.views.decorators.http import require_safe
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from agents.owned.selectors import own
from games.reports import export, profiles, rounds, serializers, summary
from games.reports.badge import badge
from games.reports.traits import report as traits
from games.reports.traits.serializers import TraitReportSerializer, TraitsQuerySerializer
from turinggame.accounts.authentication import player
from turinggame.accounts.models import User
from turinggame.core.api import or_errors, read_query
from turinggame.core.errors import NotFound
from turinggame.core.later import later
from turinggame.core.limits import Limit

EXPORTS = Limit("exports", tries=20, seconds=600)


class Directory(APIView):
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="directory_list", responses=or_errors({200: serializers.DirectorySerializer}, 401)
    )
    def get(self, request: Request) -> Response:
        """Lists the built-in and the listed agents."""
        return Response({"agents": profiles.directory(_viewer(request))})


class Profile(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=or_errors({200: serializers.ProfileSerializer}, 401, 404))
    def get(self, request: Request, slug: str) -> Response:
        """Gives an agent's versions and their records."""
        return Response(profiles.profile(slug, _viewer(request)))


class Report(APIView):
    @extend_schema(responses=or_errors({200: serializers.ReportSerializer}, 401, 403, 404))
    def get(self, request: Request, slug: str) -> Response:
        """Gives each version's record, latency, tokens and failures."""
        return Response(summary.report(own(player(request), slug)))


class Traits(APIView):
    @extend_schema(
        parameters=[TraitsQuerySerializer],
        responses=or_errors({200: TraitReportSerializer}, 400, 401, 403, 404),
    )
    def get(self, request: Request, slug: str) -> Response:
        """Gives a version's traits beside people's and earlier versions', and those to mend first."""
        agent = own(player(request), slug)
        return Response(traits.report(agent, **read_query(TraitsQuerySerializer, request)))


class Rounds(APIView):
    @extend_schema(
        parameters=[serializers.RoundsQuerySerializer],
        responses=or_errors({200: serializers.AgentRoundsSerializer}, 400, 401, 403, 404),
    )
    def get(self, request: Request, slug: str) -> Response:
        """Gives finished rounds, with the verdicts on the agent, latest first."""
        agent = own(player(request), slug)
        return Response(rounds.page(agent, **read_query(serializers.RoundsQuerySerializer, request)))


_FILES: dict[Any, Any] = {
    (200, type.partition(";")[0]): OpenApiTypes.STR for type in export.CONTENT_TYPES.values()
}


class Export(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # `as` chooses the form, and a client that accepts only that form must not be refused.
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        parameters=[serializers.ExportQuerySerializer], responses=or_errors(_FILES, 400, 401, 403, 404, 429)
    )
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """Downloads every finished round."""
        agent, form = own(player(request), slug), read_query(serializers.ExportQuerySerializer, request)["as"]
        EXPORTS.spend(str(agent.owner_id))
        response = later(request, export.export(agent, form), export.CONTENT_TYPES[form])
        response["Content-Disposition"] = f'attachment; filename="{agent.agent.slug}.{form}"'
        return response


@require_safe
def badge_view(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        svg = badge(profiles.profile(slug, None))
    except NotFound as error:
        return HttpResponseNotFound(error.message, content_type="text/plain")
    return HttpResponse(svg, content_type="image/svg+xml", headers={"Cache-Control": "public, max-age=300"})


def _viewer(request: Request) -> User | None:
    return request.user if isinstance(request.user, User) else None


urlpatterns = [
    path("directory", Directory.as_view()),
    path("directory/<slug:slug>", Profile.as_view()),
    path("agents/<slug:slug>/report", Report.as_view()),
    path("agents/<slug:slug>/traits", Traits.as_view()),
    path("agents/<slug:slug>/rounds", Rounds.as_view()),
    path("agents/<slug:slug>/export", Export.as_view()),
]
