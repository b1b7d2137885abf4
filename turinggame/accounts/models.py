import unicodedata

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from turinggame.core.normalising import normalise

MAX_NAME_CHARS = 30


def handle_of(username: str) -> str:
    """The form in which usernames are compared, so that `Ada` and `ADA` are one account.

    A name is normalised when it is chosen, so the same keys must find it again: a phone types ' as a curl.
    """
    return " ".join(unicodedata.normalize("NFKC", normalise(username)).casefold().split())


class User(AbstractBaseUser):
    """A player. A guest has no handle and no password; signing up gives the same row both."""

    name = models.CharField(max_length=MAX_NAME_CHARS)
    handle = models.TextField(unique=True, null=True)
    is_operator = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = BaseUserManager["User"]()
    USERNAME_FIELD = "handle"

    def __str__(self) -> str:
        return self.name

    @property
    def is_guest(self) -> bool:
        return self.handle is None


class Token(models.Model):
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Purpose(models.TextChoices):
    PLAY = "play"
    REUSE = "reuse"
    TRAIN = "train"
    PUBLISH = "publish"
    VOICE = "voice"
    ANSWERS = "answers"
    HEARD = "heard"
    TEACH = "teach"


class Consent(models.Model):
    """One yes to one version of one purpose's wording. A withdrawal dates the row and keeps it."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="consents")
    purpose = models.CharField(max_length=10, choices=Purpose)
    version = models.PositiveSmallIntegerField()
    given_at = models.DateTimeField(auto_now_add=True)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["user", "purpose", "version"],
                condition=models.Q(withdrawn_at=None),
                name="one_standing_consent",
            )
        ]


class OperatorLink(models.Model):
    """A link that start-up printed. The first to be used removes them all."""

    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
