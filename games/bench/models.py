from django.db import models

from turinggame.core.answers import CONVERSATION


class Urgency(models.IntegerChoices):
    # Of a round that has just finished.
    FRESH = 0
    # Of an item that has been dealt, or of a round whose judge made it wait.
    SOON = 1
    # Nobody is waiting for it.
    BACKLOG = 2


class Hold(models.TextChoices):
    OUTAGE = "outage"
    CAP = "cap"
    PAUSED = "paused"


class BenchVerdict(models.Model):
    """What one AI judge makes of one witness. The row comes first, and a task fills it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        GIVEN = "given"
        ABSTAINED = "abstained"
        FAILED = "failed"

    judge = models.SlugField(max_length=60, db_index=False)
    judge_name = models.CharField(max_length=80)
    judge_version = models.CharField(max_length=80, blank=True)
    # As a judge's `takes` names it.
    challenge = models.CharField(max_length=20, default=CONVERSATION.name)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    p_human = models.FloatField(null=True)
    # May quote the witness, so it is erased with their words.
    reason = models.TextField(null=True)
    # Traits and highlights, from `judges.explanations`.
    explanation = models.JSONField(null=True)
    is_trained_on = models.BooleanField(default=False)

    waits_for = models.CharField(max_length=10, choices=Hold, blank=True)
    urgency = models.PositiveSmallIntegerField(choices=Urgency, default=Urgency.FRESH)
    # Zero while no task is out for it.
    times_queued = models.PositiveIntegerField(default=0)
    # When it is next queued. A worker that has claimed it keeps moving this on.
    queue_at = models.DateTimeField()
    claim = models.CharField(max_length=24, blank=True)
    # Claims in a row that were never given back.
    attempts = models.PositiveSmallIntegerField(default=0)
    # When it was last counted against its judge's daily cap.
    counted_on = models.DateField(null=True)

    class Meta:
        abstract = True


class Member(models.Model):
    """What operators have set for a judge. A built-in judge has no row until they set something."""

    slug = models.SlugField(max_length=60, primary_key=True)
    is_paused = models.BooleanField(default=False)
    daily_cap = models.PositiveIntegerField(null=True)
    last_error = models.TextField(blank=True)
    last_error_at = models.DateTimeField(null=True)
    # When its rows on the boards last changed with no new round or set to show it.
    reranked_at = models.DateTimeField(null=True)

    # These make it an operator's own: a model at an OpenAI-compatible address.
    name = models.CharField(max_length=80, blank=True)
    base_url = models.CharField(max_length=500, blank=True)
    model = models.CharField(max_length=200, blank=True)
    sealed_key = models.TextField(blank=True)
    senses = models.JSONField(default=list)
    # Its row outlives it, so that no other judge gets its slug and its verdicts.
    is_removed = models.BooleanField(default=False)

    # Of its `Promotion`'s weights, so that listing the judges never reads them.
    weights_digest = models.CharField(max_length=64, blank=True)


class Promotion(models.Model):
    """Weights learnt on this site. In the database, so that a scaled site needs no shared folder."""

    member = models.OneToOneField(Member, primary_key=True, on_delete=models.CASCADE)
    digest = models.CharField(max_length=64)
    # The fields of a `Taught`, as lists.
    taught = models.JSONField()
    weights = models.BinaryField()


class Outage(models.Model):
    """A judge has said "not now" to a challenge, and has given no verdict on it since."""

    judge = models.SlugField(max_length=60, db_index=False)
    challenge = models.CharField(max_length=20)
    tries = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["judge", "challenge"], name="one_outage_a_challenge")]


class DailyUse(models.Model):
    judge = models.SlugField(max_length=60, db_index=False)
    day = models.DateField()
    verdicts = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "judge"], name="one_use_a_day")]
