"""What players agree to, by purpose. A change of meaning in a wording needs a new version."""

from dataclasses import dataclass

from turinggame.accounts.models import Consent, Purpose, User
from turinggame.core import clock
from turinggame.core.errors import Forbidden


@dataclass(frozen=True)
class Wording:
    version: int
    text: str


WORDINGS = {
    Purpose.PLAY: Wording(
        1,
        "I am 18 or over. This site stores my messages and verdicts. My partner, the site's operator and "
        "its AI judges see them, and so does the owner and provider of any model that I talk to. "
        "My player name and scores are public.",
    ),
    Purpose.REUSE: Wording(1, "Other players may read my finished chats, without my name, and judge them."),
    Purpose.TRAIN: Wording(1, "My chats may be used to train this site's AI judges."),
    Purpose.PUBLISH: Wording(1, "My chats may be published for research, under a pseudonym."),
    Purpose.VOICE: Wording(1, "Recordings of my voice may be kept after a round."),
    Purpose.HEARD: Wording(1, "Other players may hear my kept recordings, without my name, and judge them."),
    Purpose.TEACH: Wording(1, "This site's AI judges may learn from my kept recordings."),
    Purpose.ANSWERS: Wording(
        1, "Other players may see my answers to challenges, without my name, and judge them."
    ),
}

# The purposes that a player is asked about, apart from play. Each is off until they say yes.
OPTIONAL = (Purpose.REUSE, Purpose.ANSWERS, Purpose.TRAIN, Purpose.TEACH, Purpose.PUBLISH)
FOR_VOICE = (Purpose.VOICE, Purpose.HEARD)


def give(user: User, purpose: Purpose) -> None:
    Consent.objects.get_or_create(
        user=user, purpose=purpose, version=WORDINGS[purpose].version, withdrawn_at=None
    )


def withdraw(user: User, purpose: Purpose) -> None:
    user.consents.filter(purpose=purpose, withdrawn_at=None).update(withdrawn_at=clock.utcnow())


def require_play(user: User) -> None:
    if standing(user).get(Purpose.PLAY) != WORDINGS[Purpose.PLAY].version:
        raise Forbidden("Playing needs your consent. Give it on the home page.", "consent_needed")


def standing(user: User) -> dict[str, int]:
    """The newest version agreed to, for each purpose that has a yes. This is what a seat copies."""
    return dict(user.consents.filter(withdrawn_at=None).order_by("version").values_list("purpose", "version"))
