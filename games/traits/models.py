from django.db import models
from django.db.models import Q

from games.live.models import Seat
from games.recorded.models import Side, Trial
from judges.traits.catalogue import HIGHEST, LOWEST


class Rating(models.Model):
    """One player's rating of one trait of one witness, given before their reveal.

    It knows its player by their seat or their trial, and so is anonymous once they have been forgotten.
    """

    seat = models.ForeignKey(Seat, null=True, on_delete=models.CASCADE, related_name="+", db_index=False)
    trial = models.ForeignKey(Trial, null=True, on_delete=models.CASCADE, related_name="+", db_index=False)
    # The witness's name, as that player knew it.
    about = models.CharField(max_length=10)
    # Both are null for a planted item, which must take a rating as any other does.
    witness = models.ForeignKey(Seat, null=True, on_delete=models.CASCADE, related_name="ratings")
    side = models.ForeignKey(Side, null=True, on_delete=models.CASCADE, related_name="ratings")
    trait = models.CharField(max_length=40)
    value = models.PositiveSmallIntegerField()
    given_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["seat", "about", "trait"], name="one_rating_a_seats_trait"),
            models.UniqueConstraint(fields=["trial", "about", "trait"], name="one_rating_a_trials_trait"),
            models.CheckConstraint(condition=Q(witness=None) | Q(side=None), name="live_or_recorded"),
            models.CheckConstraint(condition=Q(value__range=(LOWEST, HIGHEST)), name="rating_on_the_scale"),
        ]
