from django.db import models
from django.db.models import Q

from games.bench.models import BenchVerdict
from games.recorded.models import Side
from turinggame.core import clock


class ItemVerdict(BenchVerdict):
    """What one AI judge makes of one side of a recorded item."""

    side = models.ForeignKey(Side, on_delete=models.CASCADE, related_name="ai_verdicts", db_index=False)
    asked_at = models.DateTimeField(default=clock.utcnow)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["side", "judge"], name="one_item_verdict_a_judge")]
        indexes = [
            models.Index(
                fields=["judge", "challenge", "urgency"],
                condition=Q(state="waiting"),
                name="waiting_item_verdicts",
            )
        ]


class Backfill(models.Model):
    """A judge's latest run over past rounds and items. Its verdicts are asked for a few at a time."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        CANCELLED = "cancelled"

    judge = models.SlugField(max_length=60, primary_key=True)
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    # The ids below which rounds and sides are still to be asked for. Zero where none is.
    rounds_below = models.BigIntegerField()
    sides_below = models.BigIntegerField()
    total = models.PositiveIntegerField()
    asked = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
