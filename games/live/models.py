from django.conf import settings
from django.db import models
from django.db.models import Q

from agents.models import Agent, AgentVersion
from games.bench.models import BenchVerdict
from turinggame.core.secrets import new_id


class Kind(models.TextChoices):
    PUBLIC = "public"
    INVITE = "invite"
    PRACTICE = "practice"
    DUEL = "duel"
    PROVE = "prove"


class Medium(models.TextChoices):
    TEXT = "text"
    VOICE = "voice"


class Host(models.Model):
    """A web process. Its lease covers all the rounds that point to it."""

    id = models.CharField(primary_key=True, max_length=24, default=new_id)
    expires_at = models.DateTimeField()


class Match(models.Model):
    """One pairing: a round, or the two rounds of a tossed pair. Nothing is published while one is open."""

    # A keyed hash of the two players, to count repeats.
    pair = models.CharField(max_length=32, blank=True)
    rounds_open = models.PositiveSmallIntegerField()
    # What a voice match took before its toss: agents' versions, and places of the site's speech.
    reserved = models.JSONField(default=list)
    speech_places = models.PositiveSmallIntegerField(default=0)
    caption_places = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(fields=["pair", "created_at"], name="matches_of_a_pair"),
            models.Index(fields=["created_at"], condition=Q(rounds_open__gt=0), name="open_matches"),
        ]


class Round(models.Model):
    """Its id never leaves the server: each viewer knows it by their seat's."""

    match = models.ForeignKey(Match, on_delete=models.PROTECT, related_name="rounds")
    format = models.CharField(max_length=20)
    medium = models.CharField(max_length=10, default="text")
    # Settled for a whole match before its toss, by how busy the transcriber is.
    has_captions = models.BooleanField(default=False)
    kind = models.CharField(max_length=10, choices=Kind)
    seed = models.BigIntegerField()
    unrated_because = models.CharField(max_length=20, blank=True)
    is_void = models.BooleanField(default=False)
    # Its process stopped, so a silence in it may be the platform's fault.
    was_interrupted = models.BooleanField(default=False)
    host = models.ForeignKey(Host, null=True, on_delete=models.SET_NULL, related_name="rounds")
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    # Recorded play has looked at it, whether or not it gave an item.
    is_harvested = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["finished_at", "host"], name="rounds_by_finish"),
            models.Index(fields=["id"], condition=Q(is_harvested=False), name="rounds_to_harvest"),
        ]


class Seat(models.Model):
    """A seat with no agent is a person's, also where that person has been forgotten, or a duel's gallery."""

    id = models.CharField(primary_key=True, max_length=24, default=new_id)
    round = models.ForeignKey(Round, on_delete=models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="seats"
    )
    agent = models.ForeignKey(AgentVersion, null=True, on_delete=models.PROTECT, related_name="seats")
    # The version agreed to for each purpose, when the round began.
    consent = models.JSONField(default=dict)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "number"], name="one_seat_a_number"),
            models.CheckConstraint(condition=Q(user=None) | Q(agent=None), name="person_or_agent"),
        ]
        indexes = [models.Index(fields=["user", "agent"], condition=Q(closed_at=None), name="open_seats")]


class Hold(models.Model):
    """A place of an owner's agent, taken until its match is over.

    It is taken and counted whichever way the toss fell, or a judge could learn that from the agent's caps.
    """

    match = models.ForeignKey(Match, on_delete=models.CASCADE, related_name="holds")
    agent = models.ForeignKey(Agent, on_delete=models.CASCADE, related_name="+")
    day = models.DateField()
    for_others = models.BooleanField()
    is_used = models.BooleanField()


class Entry(models.Model):
    """One event of a round's log. Only `words` ever changes, and only to be erased."""

    round = models.ForeignKey(Round, on_delete=models.CASCADE, related_name="entries", db_index=False)
    seq = models.PositiveIntegerField()
    # Seconds since the epoch, so that a replay sees exactly the times that the rules saw.
    at = models.FloatField()
    kind = models.CharField(max_length=20)
    seat = models.PositiveSmallIntegerField(null=True)
    command = models.TextField(null=True)
    words = models.TextField(null=True)
    details = models.JSONField()

    class Meta:
        # This is what fences off a writer that has lost its lease.
        constraints = [models.UniqueConstraint(fields=["round", "seq"], name="one_entry_a_number")]


class Clip(models.Model):
    """The sound of one voice turn. Erasing it deletes the row, and the log replays without it."""

    # It never leaves the server: each viewer has a path of their own.
    id = models.CharField(primary_key=True, max_length=24, default=new_id)
    seat = models.ForeignKey(Seat, on_delete=models.CASCADE, related_name="clips")
    seconds = models.FloatField()
    created_at = models.DateTimeField()
    # Null until its round has finished, and its speaker's consent has been read.
    expires_at = models.DateTimeField(null=True, db_index=True)
    # Last, so that SQLite reads the other columns without it.
    mp3 = models.BinaryField()


class Verdict(models.Model):
    """A person's verdict, copied from the log without its words."""

    judge = models.OneToOneField(Seat, on_delete=models.CASCADE, related_name="verdict")
    witness = models.ForeignKey(Seat, on_delete=models.CASCADE, related_name="verdicts")
    human = models.BooleanField()
    confidence = models.PositiveSmallIntegerField()
    correct = models.BooleanField()
    rated = models.BooleanField()
    given_at = models.DateTimeField()


class AiVerdict(BenchVerdict):
    """What one AI judge makes of one witness in a round."""

    witness = models.ForeignKey(Seat, on_delete=models.CASCADE, related_name="ai_verdicts", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["witness", "judge"], name="one_verdict_a_judge")]
        indexes = [
            models.Index(fields=["queue_at"], condition=Q(state="waiting"), name="waiting_ai_verdicts")
        ]


class Revision(models.Model):
    """One row, which counts changes to the published results, so that their readers know when to look."""

    number = models.BigIntegerField(default=0)


class Ticket(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        ALONE = "alone"
        MATCHED = "matched"
        GONE = "gone"

    id = models.CharField(primary_key=True, max_length=24, default=new_id)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="tickets")
    kind = models.CharField(max_length=10, choices=Kind)
    format = models.CharField(max_length=20)
    medium = models.CharField(max_length=10, choices=Medium, default=Medium.TEXT)
    # Tickets are paired within a pool: an invite's code, or blank for the public queue.
    pool = models.CharField(max_length=40, blank=True, db_index=True)
    is_inviter = models.BooleanField(default=False)
    role = models.CharField(max_length=10, blank=True)
    seconds = models.PositiveIntegerField(null=True)
    agent = models.SlugField(max_length=60, blank=True, db_index=False)
    address = models.CharField(max_length=32)
    browser = models.CharField(max_length=32, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    note = models.CharField(max_length=20, blank=True)
    seat = models.OneToOneField(Seat, null=True, on_delete=models.CASCADE, related_name="ticket")
    created_at = models.DateTimeField()
    present_until = models.DateTimeField()
    lapses_at = models.DateTimeField()


QUEUED = (Ticket.State.WAITING, Ticket.State.ALONE)
