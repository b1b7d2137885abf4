"""The ASGI application. Start it with `turinggame serve`, which also migrates and runs the models."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.resources import files
from typing import Any

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver, path, re_path
from whitenoise import WhiteNoise

from turinggame import celery  # noqa: F401  Tasks must find the app, in whichever thread queues them.
from turinggame.core import chores
from turinggame.core.db import Lane, in_db
from turinggame.core.http import WholeBody
from turinggame.core.hub import hub
from turinggame.core.later import LaterBodies
from turinggame.core.sockets import JsonSocket

_django = get_wsgi_application()

from agents.dialout.socket import AgentSocket  # noqa: E402
from games.duels import tasks as duels  # noqa: E402
from games.duels.socket import DuelSocket  # noqa: E402
from games.judging import asking, backfills, tallies  # noqa: E402
from games.judging import erasing as reasons  # noqa: E402
from games.judging import tasks as item_verdicts  # noqa: E402
from games.leaderboard import tasks as boards  # noqa: E402
from games.live import engine, speech_places  # noqa: E402
from games.live import tasks as round_verdicts  # noqa: E402
from games.live.hosting import Hosting  # noqa: E402
from games.live.me_socket import MeSocket  # noqa: E402
from games.live.round_socket import RoundSocket  # noqa: E402
from games.privacy import erasing, scrubbing  # noqa: E402
from games.recorded import harvest  # noqa: E402
from games.recorded import jobs as recorded_jobs  # noqa: E402
from games.recorded.machines import schedule as answering  # noqa: E402

_VIEW_THREADS = 8

_SWEEPS = [
    ("boards", boards.CHECK_SECONDS, boards.queue_if_stale),
    ("duels", duels.TURN_SECONDS, duels.queue_turn),
    (recorded_jobs.TOPIC, recorded_jobs.CHECK_SECONDS, recorded_jobs.queue_due),
    (harvest.TOPIC, harvest.CHECK_SECONDS, harvest.run),
    ("speech", speech_places.KEEP_SECONDS, speech_places.keep_wanted),
    (erasing.TOPIC, erasing.CHECK_SECONDS, erasing.sweep),
    ("scrubbing", scrubbing.CHECK_SECONDS, scrubbing.scrub),
    ("built-in answers", answering.CHECK_SECONDS, answering.start_due),
    (item_verdicts.ITEMS.topic, item_verdicts.CHECK_SECONDS, item_verdicts.queue_due),
    ("warming judges", round_verdicts.WARM_SECONDS, round_verdicts.warm_judges),
]
# These may read whole tables, so they have a thread on which no fresh verdict waits to be queued.
_SCANS = [
    (backfills.TOPIC, backfills.CHECK_SECONDS, backfills.feed),
    ("undealt items", asking.TRICKLE_SECONDS, asking.trickle),
    ("judges' tallies", tallies.CHECK_SECONDS, tallies.refresh_if_rested),
    ("judges' reasons", reasons.CHECK_SECONDS, reasons.sweep),
]
_scanning = Lane("scans")


@asynccontextmanager
async def background() -> AsyncIterator[Hosting]:
    # Imports every view now, while no round is waiting for the GIL.
    await in_db(lambda: get_resolver().url_patterns)
    if not settings.SCALED:
        await in_db(boards.forget_claim)
        await in_db(recorded_jobs.forget_queue)
        await in_db(item_verdicts.forget_queue)
    async with hub.running(), engine.running() as hosting:
        jobs = [
            asyncio.create_task(chores.Chore(name, seconds, partial(lane, work)).run())
            for lane, sweeps in ((chores.in_background, _SWEEPS), (_scanning, _SCANS))
            for name, seconds, work in sweeps
        ]
        try:
            yield hosting
        finally:
            await chores.cancel(jobs)


async def _lifespan(scope: dict[str, Any], receive: Any, send: Any) -> None:
    await receive()
    async with background():
        await send({"type": "lifespan.startup.complete"})
        await receive()
    await send({"type": "lifespan.shutdown.complete"})


def _views() -> WholeBody:
    """Django's own ASGI handler makes a thread, and so a database connection, for each request."""
    # With no hashes in their names, files are revalidated each time, so an upgrade never mixes modules.
    with_files: Any = WhiteNoise(_django, root=str(files("frontend") / "static"), prefix="static", max_age=0)
    return WholeBody(LaterBodies(WSGIMiddleware(with_files, workers=_VIEW_THREADS)))


_sockets = [
    path("ws/v1/rounds/<str:round_id>", RoundSocket.as_asgi()),
    path("ws/v1/me", MeSocket.as_asgi()),
    path("ws/v1/agent", AgentSocket.as_asgi()),
    path("ws/v1/duels/<str:id>", DuelSocket.as_asgi()),
    re_path("", JsonSocket.as_asgi()),
]

application = ProtocolTypeRouter({"http": _views(), "websocket": URLRouter(_sockets), "lifespan": _lifespan})
