"""Schedules duels in Celery. A turn that is lost or repeated does no harm."""

from celery import shared_task
from django.conf import settings

from games.duels import schedule

TURN_SECONDS = 5


def queue_turn() -> None:
    if settings.DUELS_A_DAY:
        schedule_duels.apply_async(expires=TURN_SECONDS)


@shared_task(name="duels.schedule_duels")
def schedule_duels() -> None:
    schedule.run()
