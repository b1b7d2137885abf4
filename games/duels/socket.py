"""/ws/v1/duels/ID: a duel as its gallery sees it."""

from games.duels import selectors
from games.live.models import Seat
from games.live.round_socket import RoundSocket
from turinggame.accounts.authentication import socket_user
from turinggame.core.errors import Forbidden, Invalid, NotFound
from turinggame.core.sockets import Frame


class DuelSocket(RoundSocket):
    def find_seat(self) -> Seat:
        user = socket_user(self.scope)
        try:
            duel = selectors.duel_for(user.pk if user else None, self.scope["url_route"]["kwargs"]["id"])
        except NotFound as error:
            raise Forbidden(error.message) from None
        return selectors.gallery_of(duel)

    async def on_frame(self, frame: Frame) -> None:
        raise Invalid("This socket takes only `ping`.", "malformed")
