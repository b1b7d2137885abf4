"""AI verdicts on rounds, in Celery. Each is a row first, so a task that is lost or repeated does no harm."""

from datetime import timedelta

from celery import shared_task
from django.db.models import QuerySet

from games.bench import corpora, lanes, queueing, warming
from games.bench.docket import Docket
from games.bench.models import Urgency
from games.bench.teaching import Origin
from games.live import exhibits, records, topics
from games.live.models import AiVerdict, Round, Seat
from judges.exhibits import Exhibit
from turinggame.core import clock
from turinggame.core.answers import SPEECH

WARM_SECONDS = 5

_WARM_AGAIN_SECONDS = 60

_warmed_at: dict[str, float] = {}


class RoundDocket(Docket[AiVerdict]):
    topic, lock = topics.JUDGING, "clips"

    def rows(self) -> QuerySet[AiVerdict]:
        return AiVerdict.objects.all()

    def queue(self, pk: int) -> None:
        give_ai_verdict.delay(pk)

    def exhibit(self, row: AiVerdict) -> Exhibit | None:
        return exhibits.of_seat(row.witness)

    def origin(self, row: AiVerdict) -> Origin:
        return origin_of_seat(row.witness, is_spoken=row.challenge == SPEECH.name)

    def is_erased(self, row: AiVerdict) -> bool:
        return exhibits.is_erased(row.witness)

    def may_leave_the_site(self, row: AiVerdict) -> bool:
        round = row.witness.round
        return not records.has_players_voice(round.medium, round.kind)

    def is_secret(self, row: AiVerdict) -> bool:
        return Round.objects.filter(pk=row.witness.round_id, match__rounds_open__gt=0).exists()

    def publish(self, row: AiVerdict) -> None:
        # A backfill publishes once, at its end.
        if row.urgency != Urgency.BACKLOG:
            records.publish(row.witness.round.match_id)

    def tell(self, row: AiVerdict) -> None:
        if row.urgency == Urgency.BACKLOG:
            return
        for seat_id, user_id in Seat.objects.filter(round=row.witness.round_id).values_list("pk", "user"):
            if user_id is not None:
                topics.tell_result_changed(user_id, seat_id)


ROUNDS = RoundDocket()


def origin_of_seat(seat: Seat, is_spoken: bool) -> Origin:
    if seat.agent is None:
        return Origin(user=seat.user_id)
    return Origin(agent=seat.agent.agent_id, corpora=corpora.of_agent(seat.agent, is_spoken))


def queue_due() -> None:
    queueing.queue_due(ROUNDS)


def forget_queue() -> None:
    """For a start with an empty broker."""
    queueing.forget_queue(ROUNDS)


@shared_task(name="live.give_ai_verdict")
def give_ai_verdict(verdict_id: int) -> None:
    lanes.take(ROUNDS, verdict_id)


def warm_judges() -> None:
    """For the rounds that are under way."""
    begun = clock.utcnow() - timedelta(seconds=WARM_SECONDS)
    playing = Round.objects.filter(finished_at=None, started_at__lte=begun)
    for medium in playing.values_list("medium", flat=True).distinct():
        if abs(clock.now() - _warmed_at.get(medium, 0)) >= _WARM_AGAIN_SECONDS:
            _warmed_at[medium] = clock.now()
            warming.warm_up.apply_async((records.challenge_in(medium),), expires=_WARM_AGAIN_SECONDS)
