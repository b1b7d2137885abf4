"""Which clips of a finished round a viewer may still play, once they have had their reveal."""

from games.live import keeping
from games.live.models import Clip, Seat
from turinggame.core import clock


def audible_clips(viewer_id: str, speaker_id: str) -> set[str]:
    """Of that speaker. Both are seats' ids."""
    now, speaker = clock.utcnow(), Seat.objects.filter(pk=speaker_id)
    clips = Clip.objects.filter(seat=speaker_id).exclude(expires_at__lte=now)
    rows = clips.values_list("pk", "created_at", "expires_at")
    if speaker.filter(round__finished_at__gt=now - keeping.GRACE).exists():
        return {pk for pk, _, _ in rows}
    allowed = keeping.kept if viewer_id == speaker_id else keeping.shared
    if not allowed(speaker).exists():
        return set()
    return {pk for pk, created_at, expires_at in rows if now < keeping.kept_until(created_at, expires_at)}
