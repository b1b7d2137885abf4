from importlib.resources import files

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path
from django.views.decorators.http import require_safe
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.views import SpectacularAPIView

from games.reports.api import badge_view
from turinggame.core.http import error_body


def healthz(request: HttpRequest) -> JsonResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return JsonResponse(error_body("unavailable", "The database cannot be reached."), status=503)
    return JsonResponse({"status": "ok"})


@require_safe
def dial_out_client(request: HttpRequest) -> HttpResponse:
    source = (files("agents.dialout") / "client.py").read_bytes()
    return HttpResponse(source, content_type="text/plain; charset=utf-8")


_schema = SpectacularAPIView.as_view(
    renderer_classes=[OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer],
    authentication_classes=[],
)

urlpatterns = [
    path("healthz", healthz),
    path("api/v1/schema", _schema),
    path("api/v1/", include("turinggame.accounts.api")),
    path("api/v1/", include("games.live.api")),
    path("api/v1/", include("games.leaderboard.api")),
    path("api/v1/", include("agents.owned.api")),
    path("api/v1/", include("games.duels.api")),
    path("api/v1/", include("games.reports.api")),
    path("api/v1/", include("games.privacy.api")),
    path("api/v1/", include("games.recorded.api")),
    path("api/v1/", include("games.recorded.survey")),
    path("api/v1/", include("games.recorded.job_api")),
    path("api/v1/", include("games.recorded.packs.api")),
    path("api/v1/", include("games.recorded.machines.api")),
    path("api/v1/", include("games.traits.api")),
    path("api/v1/", include("games.judging.api")),
    path("agents/<slug:slug>/badge.svg", badge_view),
    path("turinggame_agent.py", dial_out_client),
    path("", include("frontend.views.judges")),
    path("", include("frontend.urls")),
]

handler400 = "frontend.views.errors.bad_request"
handler404 = "frontend.views.errors.not_found"
handler500 = "frontend.views.errors.server_error"
