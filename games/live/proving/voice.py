"""Says the questioner's lines in the site's voice, where that can be had at once."""

import logging

from agents.voice import site
from agents.witness import WitnessError
from games.live import clips
from games.live.log import Table
from games.live.models import Match
from games.live.voice_witnesses import clip_of_agent
from games.live.witnesses import until
from turinggame.core import clock
from turinggame.core.chores import first_line
from turinggame.core.db import in_db

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 10


async def is_ready() -> bool:
    return (await in_db(site.status)).state == "ready"


async def spoken(table: Table, seat: int, text: str) -> tuple[str | None, float]:
    """A stored clip and its length. There is none where the line has to be read instead."""
    try:
        async with until(clock.now() + PATIENCE_SECONDS):
            has_place = Match.objects.filter(pk=table.match_id, speech_places__gt=0).exists
            if await in_db(has_place) and await is_ready():
                pcm = await (await in_db(site.mouth)).say(text, table.seed)
                clip = await clip_of_agent(pcm, table.seed, seat)
                return await clips.store(table.occupants[seat].seat_id, clip), clip.seconds
    except Exception as error:
        is_foreseen = isinstance(error, WitnessError | TimeoutError)
        log.warning("A question was not spoken: %s", first_line(error), exc_info=not is_foreseen)
    return None, 0.0
