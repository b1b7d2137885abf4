from django.db import models

from agents.models import AgentVersion
from games.live.models import Round
from turinggame.core.secrets import new_id

GALLERY = 2


class Duel(models.Model):
    """The first agent sits in seat 0, and the duel is played for its sake."""

    id = models.CharField(primary_key=True, max_length=24, default=new_id)
    round = models.OneToOneField(Round, on_delete=models.CASCADE, related_name="duel")
    first = models.ForeignKey(AgentVersion, on_delete=models.PROTECT, related_name="duels_as_first")
    second = models.ForeignKey(AgentVersion, on_delete=models.PROTECT, related_name="duels_as_second")
    is_scheduled = models.BooleanField()
    # Not against the same owner's agent, where they would write both sides.
    counts_for_first = models.BooleanField()
    # Otherwise an owner could drag a rival down, with an agent made to draw bad answers.
    counts_for_second = models.BooleanField()
    started_at = models.DateTimeField(db_index=True)
