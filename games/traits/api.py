"""REST calls for a player's ratings, and for the AI verdicts on a recorded item or a duel."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.duels.models import GALLERY
from games.duels.selectors import duel_for
from games.live import log, results
from games.live.selectors import seat_of
from games.recorded.sets import trial_of
from games.traits import items, services, sheets
from games.traits.serializers import AiVerdictsSerializer, RatingSerializer, RatingSheetSerializer
from turinggame.accounts.authentication import player
from turinggame.core.api import or_errors, read
from turinggame.core.limits import Limit

_RATINGS = Limit("ratings", tries=120, seconds=60)

_gives_sheet = extend_schema(responses=or_errors({200: RatingSheetSerializer}, 401, 404))
_takes_rating = extend_schema(
    request=RatingSerializer, responses=or_errors({200: RatingSheetSerializer}, 400, 401, 403, 404, 409, 429)
)


class RoundRatings(APIView):
    @_gives_sheet
    def get(self, request: Request, id: str) -> Response:
        """Gives the three traits that the caller may rate in a round, and the ratings so far."""
        return Response(sheets.sheet_of_seat(seat_of(player(request), id)))

    @_takes_rating
    def post(self, request: Request, id: str) -> Response:
        """Rates one trait of a witness, before the caller's reveal."""
        rating, seat = _rating_in(request), seat_of(player(request), id)
        services.rate_in_round(seat, *rating)
        return Response(sheets.sheet_of_seat(seat))


class TrialRatings(APIView):
    @_gives_sheet
    def get(self, request: Request, id: str) -> Response:
        """Gives the three traits that the caller may rate in a trial, and the ratings so far."""
        return Response(sheets.sheet_of_trial(trial_of(player(request), id)))

    @_takes_rating
    def post(self, request: Request, id: str) -> Response:
        """Rates one trait of a speaker, before the caller's verdict."""
        rating, trial = _rating_in(request), trial_of(player(request), id)
        services.rate_in_trial(trial, *rating)
        return Response(sheets.sheet_of_trial(trial))


def _rating_in(request: Request) -> tuple[str | None, str, int]:
    _RATINGS.spend(str(player(request).pk))
    body = read(RatingSerializer, request)
    return body.get("about"), body["trait"], body["value"]


class TrialAiVerdicts(APIView):
    @extend_schema(responses=or_errors({200: AiVerdictsSerializer}, 401, 404, 409))
    def get(self, request: Request, id: str) -> Response:
        """Gives the AI judges' verdicts on a trial's item, once the caller has given their own."""
        return Response({"verdicts": items.verdicts_of(trial_of(player(request), id))})


class DuelAiVerdicts(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=or_errors({200: AiVerdictsSerializer}, 401, 404))
    def get(self, request: Request, id: str) -> Response:
        """Gives the AI judges' verdicts on a duel, with their traits and highlights."""
        table, events = log.load(duel_for(request.user.pk, id).round_id)
        about = table.setup.format.places[GALLERY].names
        return Response({"verdicts": list(results.verdicts_on(table, GALLERY, events, about))})


urlpatterns = [
    path("rounds/<str:id>/ratings", RoundRatings.as_view()),
    path("trials/<str:id>/ratings", TrialRatings.as_view()),
    path("trials/<str:id>/verdicts", TrialAiVerdicts.as_view()),
    path("duels/<str:id>/verdicts", DuelAiVerdicts.as_view()),
]
