from django.db import models


class Agent(models.Model):
    """A machine witness under one name. What plays, and what is ranked, is one of its versions."""

    slug = models.SlugField(max_length=60, unique=True)
    name = models.CharField(max_length=80)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.slug


class AgentVersion(models.Model):
    """Never edited: a change of model or prompt is a new version, with its own record."""

    agent = models.ForeignKey(Agent, on_delete=models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=20)
    config = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "number"], name="one_row_a_version")]

    def __str__(self) -> str:
        return self.agent.name if self.number == 1 else f"{self.agent.name} v{self.number}"


class DailyUsage(models.Model):
    """What an agent that costs money has used in one UTC day, and how its latest calls went."""

    agent = models.ForeignKey(Agent, on_delete=models.CASCADE, related_name="usage")
    day = models.DateField()
    calls = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)
    failures_in_a_row = models.PositiveIntegerField(default=0)
    failure = models.CharField(max_length=200, blank=True)
    failed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "day"], name="one_row_a_day")]

    def __str__(self) -> str:
        return f"{self.agent} on {self.day}"
