"""Which web process writes which round."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet

from games.live.models import Host, Round
from turinggame.core import clock

RENEW_SECONDS = 1.5
LEASE = timedelta(seconds=6)


def renew(host_id: str) -> None:
    """Also frees the rounds of any process that has stopped renewing."""
    now = clock.utcnow()
    if not Host.objects.filter(pk=host_id).update(expires_at=now + LEASE):
        Host.objects.create(pk=host_id, expires_at=now + LEASE)
    _free(Host.objects.filter(expires_at__lt=now))


def claim(host_id: str, apart_from: Collection[int] = ()) -> list[int]:
    """Takes the open rounds that nobody holds."""
    free = _open_rounds().filter(host=None).exclude(pk__in=apart_from)
    wanted = list(free.values_list("pk", flat=True)[:500])
    if not wanted or free.filter(pk__in=wanted).update(host=host_id) == len(wanted):
        return wanted
    return list(_open_rounds().filter(pk__in=wanted, host=host_id).values_list("pk", flat=True))


def held_by(host_id: str) -> set[int]:
    return set(_open_rounds().filter(host=host_id).values_list("pk", flat=True))


def give_up(host_id: str, round_id: int) -> None:
    Round.objects.filter(pk=round_id, host=host_id).update(host=None)


def release(host_id: str) -> None:
    _free(Host.objects.filter(pk=host_id))


def release_all() -> None:
    """For a server that knows it is the only one, and so need not wait for a lease to expire."""
    _free(Host.objects.all())


def _open_rounds() -> QuerySet[Round]:
    return Round.objects.filter(finished_at=None)


def _free(hosts: QuerySet[Host]) -> None:
    if not hosts.exists():
        return
    with transaction.atomic():
        ids = list(hosts.select_for_update().values_list("pk", flat=True))
        _open_rounds().filter(host__in=ids).update(host=None, was_interrupted=True)
        Host.objects.filter(pk__in=ids).delete()
