"""What an AI judge is handed of a finished round."""

from django.db.models import Q, QuerySet

from games.live import log
from games.live.models import Clip, Entry, Seat
from games.live.turns import HeardTurn, turns_of
from games.rules.projection import transcript_of
from judges.exhibits import Exhibit, Speech, Turn
from turinggame.core import clock
from turinggame.core.audio import decoding


def of_seat(seat: Seat) -> Exhibit | None:
    """The seat is speaker B. None once any of its words or clips are erased."""
    table, events = log.load(seat.round_id)
    # A round finishes only when its last caption is in, so none is still on its way.
    exhibit: Exhibit = (
        _speech(seat.number, turns_of(table.setup, seat.number, events))
        if table.setup.is_spoken
        else transcript_of(table.setup, seat.number, events)
    )
    # Asked last, so that an erasure in the meantime cannot leave a part of it to be judged.
    return None if is_erased(seat) else exhibit


def is_erased(seat: Seat) -> bool:
    own = Entry.objects.filter(round=seat.round_id, seat=seat.number, kind__in=("said", "spoke"))
    rows = list(own.values_list("kind", "words", "details"))
    if any(kind == "said" and words is None for kind, words, _ in rows):
        return True
    clips = [details["clip"] for kind, _, details in rows if kind == "spoke"]
    return _lasting(clips).count() < len(clips)


def _lasting(clip_ids: list[str]) -> QuerySet[Clip]:
    return Clip.objects.filter(Q(expires_at=None) | Q(expires_at__gt=clock.utcnow()), pk__in=clip_ids)


def _speech(witness: int, turns: list[HeardTurn]) -> Speech:
    """A partner's erased turns are left out."""
    mp3s = {clip.pk: bytes(clip.mp3) for clip in _lasting([turn.clip_id for turn in turns])}
    return Speech(
        tuple(
            Turn("B" if turn.seat == witness else "A", decoding.decode(mp3s[turn.clip_id]), turn.caption)
            for turn in turns
            if turn.clip_id in mp3s
        )
    )
