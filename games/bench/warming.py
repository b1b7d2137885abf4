"""Loads the built-in judges' models while a round is being played, so that its verdicts come at once."""

import logging
import threading
from contextlib import suppress
from functools import lru_cache

from celery import shared_task

from games.bench import lanes, roster, samples
from games.bench.chamber import Died
from judges.protocol import Judge, NotNow

log = logging.getLogger(__name__)


@shared_task(name="bench.warm_up")
def warm_up(challenge: str) -> None:
    for seated in roster.everyone():
        if seated.sits_for(challenge) and not seated.is_outside:
            arguments = (seated.member.slug, challenge)
            threading.Thread(target=_in_chamber, args=arguments, name="warming", daemon=True).start()


def rehearse(slug: str, challenge: str) -> None:
    """What goes wrong here will go wrong again with a verdict, and is reported then."""
    try:
        if seated := roster.find(slug):
            _rehearse_once(seated.at_work()[0], challenge)  # type: ignore[arg-type]
    except NotNow:
        pass
    except Exception:
        log.debug("The AI judge %s could not be warmed up", slug, exc_info=True)


def _in_chamber(slug: str, challenge: str) -> None:
    with suppress(Died):
        lanes.FRONT.call(f"{__name__}.rehearse", slug, challenge)


@lru_cache(maxsize=16)
def _rehearse_once(judge: Judge, challenge: str) -> None:
    judge.judge(samples.of(challenge))
