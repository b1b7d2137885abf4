"""/ws/v1/me: pushes a player's tickets, results and boards, and keeps their tickets present."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import Any

import orjson
from django.db import InterfaceError, OperationalError

from games.live import presence, selectors, topics
from games.live.models import Ticket
from turinggame.accounts.authentication import socket_player
from turinggame.accounts.models import User
from turinggame.core.db import in_db
from turinggame.core.errors import Invalid
from turinggame.core.hub import hub
from turinggame.core.sockets import Frame, JsonSocket

WATCH_SECONDS = 2

# The id, state and note of each ticket that is still queued
_Queued = set[tuple[str, str, str]]

_open: dict[int, set["MeSocket"]] = {}


class MeSocket(JsonSocket):
    _user_id: int | None = None
    _refreshing: asyncio.Task[None] | None = None

    async def admit(self) -> None:
        self._user = await in_db(socket_player, self.scope)

    def opened(self) -> None:
        self._user_id = self._user.pk
        self._sent = ""
        self.queued: _Queued | None = None
        _open.setdefault(self._user.pk, set()).add(self)
        for topic in (topics.user(self._user.pk), topics.EVERYONE):
            hub.subscribe(topic, self._on_push)
        self.refresh()

    async def disconnect(self, code: int | None) -> None:
        if self._user_id is None:
            return
        for topic in (topics.user(self._user_id), topics.EVERYONE):
            hub.unsubscribe(topic, self._on_push)
        if self._refreshing:
            self._refreshing.cancel()
        _open[self._user_id].remove(self)
        if not _open[self._user_id]:
            del _open[self._user_id]
            if self.queued or self._refreshing:
                with suppress(OperationalError, InterfaceError):
                    await in_db(presence.step_away, self._user_id)

    async def on_frame(self, frame: Frame) -> None:
        raise Invalid("This socket takes only `ping`.", "malformed")

    def refresh(self) -> None:
        self._is_stale = True
        if self._refreshing is None:
            self._refreshing = asyncio.create_task(self._send_me())

    def _on_push(self, frame: Frame) -> None:
        if frame["type"] == "me":
            self.refresh()
        else:
            self.post(frame)

    async def _send_me(self) -> None:
        try:
            while self._is_stale:
                self._is_stale = False
                me, self.queued = await in_db(_read, self._user)
                if (text := orjson.dumps({"type": "me", **me}).decode()) != self._sent:
                    self._sent = text
                    self.post(text)
        except (OperationalError, InterfaceError):
            # The next watch finds this unlike any queue, and tries again.
            self.queued = None
        finally:
            self._refreshing = None


def _read(user: User) -> tuple[dict[str, Any], _Queued]:
    user = User.objects.filter(pk=user.pk).first() or user
    tickets = selectors.current_tickets(user)
    queued = [ticket for ticket in tickets if ticket.seat_id is None]
    presence.touch(queued)
    return selectors.me_json(user, tickets), {_summary(ticket) for ticket in queued}


def _summary(ticket: Ticket) -> tuple[str, str, str]:
    return ticket.pk, ticket.state, ticket.note


async def watch() -> None:
    """Keeps watched tickets present, and makes up for a push of a match that was lost."""
    if not _open:
        return
    queued = await in_db(_touch, set(_open))
    for user_id, sockets in _open.items():
        for socket in sockets:
            if socket.queued != queued.get(user_id, set()):
                socket.refresh()


def _touch(user_ids: set[int]) -> dict[int, _Queued]:
    tickets = [ticket for ticket in presence.live() if ticket.user_id in user_ids]
    presence.touch(tickets)
    queued = defaultdict(set)
    for ticket in tickets:
        queued[ticket.user_id].add(_summary(ticket))
    return queued
