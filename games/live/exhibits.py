"""What an AI judge is handed of a finished round."""

from django.db.models import Q

from games.live import log
from games.live.models import Clip, Seat
from games.live.turns import HeardTurn, turns_of
from games.rules.events import Said
from games.rules.projection import transcript_of
from judges.exhibits import Exhibit, Speech, Turn
from turinggame.core import clock
from turinggame.core.audio import decoding


def of_seat(seat: Seat) -> Exhibit | None:
    """The seat is speaker B. None once any of its words or clips are erased."""
    table, events = log.load(seat.round_id)
    if table.setup.is_spoken:
        # A round finishes only when its last caption is in, so none is still on its way.
        return _speech(seat.number, turns_of(table.setup, seat.number, events))
    if any(isinstance(event, Said) and event.seat == seat.number and event.words is None for event in events):
        return None
    return transcript_of(table.setup, seat.number, events)


def _speech(witness: int, turns: list[HeardTurn]) -> Speech | None:
    """A partner's erased turns are left out."""
    lasting = Clip.objects.filter(Q(expires_at=None) | Q(expires_at__gt=clock.utcnow()))
    mp3s = dict(lasting.filter(pk__in=[turn.clip_id for turn in turns]).values_list("pk", "mp3"))
    if any(turn.seat == witness and turn.clip_id not in mp3s for turn in turns):
        return None
    return Speech(
        tuple(
            Turn("B" if turn.seat == witness else "A", decoding.decode(mp3s[turn.clip_id]), turn.caption)
            for turn in turns
            if turn.clip_id in mp3s
        )
    )
