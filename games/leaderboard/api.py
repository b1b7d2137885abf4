"""The REST call for a board."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.leaderboard.boards import board
from games.live.serializers import FORMAT_NAMES, KINDS, NamingChoiceField
from turinggame.core.api import or_errors


class BoardQuerySerializer(serializers.Serializer):
    format = NamingChoiceField(FORMAT_NAMES, default=FORMAT_NAMES[0])


class IntervalSerializer(serializers.Serializer):
    low = serializers.FloatField()
    high = serializers.FloatField()
    verdicts = serializers.IntegerField()
    provisional = serializers.BooleanField()


class WitnessRowSerializer(IntervalSerializer):
    pass_rate = serializers.FloatField()
    passed = serializers.IntegerField()


class AgentRowSerializer(WitnessRowSerializer):
    rank = serializers.IntegerField()
    name = serializers.CharField()


class JudgeRowSerializer(IntervalSerializer):
    rank = serializers.IntegerField()
    name = serializers.CharField()
    kind = serializers.ChoiceField(KINDS)
    accuracy = serializers.FloatField()
    correct = serializers.IntegerField()
    you = serializers.BooleanField()


class BoardSerializer(serializers.Serializer):
    format = serializers.ChoiceField(FORMAT_NAMES)
    fitted_at = serializers.DateTimeField(allow_null=True)
    verdicts = serializers.IntegerField()
    people = WitnessRowSerializer(allow_null=True)
    agents = AgentRowSerializer(many=True)
    judges = JudgeRowSerializer(many=True)
    you = JudgeRowSerializer(allow_null=True)


class Leaderboard(APIView):
    permission_classes = [AllowAny]

    @extend_schema(parameters=[BoardQuerySerializer], responses=or_errors({200: BoardSerializer}, 400, 401))
    def get(self, request: Request) -> Response:
        """Gives one format's board."""
        query = BoardQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        return Response(board(query.validated_data["format"], request.user.pk))


urlpatterns = [path("leaderboard", Leaderboard.as_view())]
