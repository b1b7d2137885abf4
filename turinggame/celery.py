"""The Celery app, and the worker thread that embedded mode runs it on."""

import os
import threading

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "turinggame.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

# One for the boards and for each kind of job, which only wait on a child or a server, and two for the rest.
THREADS = 9

app = Celery(
    "turinggame",
    include=[
        "games.live.tasks",
        "games.judging.tasks",
        "games.duels.tasks",
        "games.recorded.jobs",
        "games.leaderboard.tasks",
    ],
)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


def start_worker_thread() -> None:
    """It is never stopped: that takes seconds, and whatever it drops is queued again at the next start."""
    # The blocking loop of `memory://` acknowledges only every 2 s, so any limit on prefetch would stall it.
    worker = app.WorkController(
        pool_cls="threads",
        concurrency=THREADS,
        prefetch_multiplier=0,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    threading.Thread(target=worker.start, name="celery", daemon=True).start()
