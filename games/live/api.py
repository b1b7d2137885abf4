"""REST calls for tickets and rounds."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from agents import roster
from games.live import places, results, selectors, serializers, tickets
from games.live.models import Medium, Ticket
from games.rules.formats import PROVE
from turinggame.accounts.authentication import player
from turinggame.accounts.visitors import visitor_of
from turinggame.core.api import or_errors, read, read_query
from turinggame.core.errors import Conflict


class Tickets(APIView):
    @extend_schema(
        request=serializers.NewTicketSerializer,
        responses=or_errors({201: serializers.TicketSerializer}, 400, 401, 403, 404, 409, 429),
    )
    def post(self, request: Request) -> Response:
        """Joins the public queue, plays alone, opens or accepts an invite, or asks for a rematch."""
        body = read(serializers.NewTicketSerializer, request)
        ticket = _post_ticket(tickets.Player(player(request), visitor_of(request)), body)
        return Response(selectors.ticket_json(ticket), status=201)


def _post_ticket(who: tickets.Player, body: dict[str, Any]) -> Ticket:
    invite, agent, seconds = body.get("invite"), body.get("agent") or "", body.get("seconds")
    if body.get("again"):
        return tickets.rematch(who, body["again"])
    if isinstance(invite, str):
        return tickets.accept_invite(who, invite)
    medium = body.get("medium") or Medium.TEXT
    if body["format"] == PROVE.name:
        return tickets.start_proving(who, seconds, medium)
    if invite:
        return tickets.invite(who, body["format"], agent, body.get("role") or "judge", seconds, medium=medium)
    if agent or body.get("practice"):
        return tickets.start_practice(who, body["format"], agent, seconds, medium)
    return tickets.join_queue(who, body["format"], medium)


class OneTicket(APIView):
    @extend_schema(responses=or_errors({200: serializers.TicketSerializer}, 401, 404))
    def get(self, request: Request, id: str) -> Response:
        """Gives a ticket, and keeps it present."""
        return Response(selectors.ticket_json(tickets.poll(player(request), id)))

    @extend_schema(responses=or_errors({204: None}, 401, 403, 404))
    def delete(self, request: Request, id: str) -> Response:
        """Withdraws a ticket. A round that has already started goes on."""
        tickets.withdraw(player(request), id)
        return Response(status=204)


class OneRound(APIView):
    @extend_schema(responses=or_errors({200: serializers.ResultSerializer}, 401, 404, 409))
    def get(self, request: Request, id: str) -> Response:
        """Gives a round's result, once it has been revealed to the caller."""
        return Response(results.result_for(selectors.seat_of(player(request), id)))


class Me(APIView):
    @extend_schema(responses=or_errors({200: serializers.MeSerializer}, 401))
    def get(self, request: Request) -> Response:
        """Gives the caller's tickets, and the rounds that they are still in."""
        user = player(request)
        return Response(selectors.me_json(user, selectors.current_tickets(user)))


class Practice(APIView):
    permission_classes = [AllowAny]

    @extend_schema(
        parameters=[serializers.MediumQuerySerializer],
        responses=or_errors({200: serializers.PracticeSerializer}, 400, 401),
    )
    def get(self, request: Request) -> Response:
        """Lists the agents, and says which one practice would get."""
        medium = read_query(serializers.MediumQuerySerializer, request)["medium"]
        try:
            best = places.for_practice("", request.user.pk, medium).slug
        except Conflict:
            best = None
        agents = roster.lineup(medium) if medium == Medium.VOICE else roster.lineup()
        return Response(serializers.PracticeSerializer({"best": best, "agents": agents}).data)


urlpatterns = [
    path("me", Me.as_view()),
    path("practice", Practice.as_view()),
    path("tickets", Tickets.as_view()),
    path("tickets/<str:id>", OneTicket.as_view()),
    path("rounds/<str:id>", OneRound.as_view()),
]
