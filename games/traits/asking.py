"""Which traits a player is asked about. They follow from the player's own id, and never from the witness."""

from random import Random

from games.live.models import Kind, Medium, Seat
from games.recorded.models import Trial
from games.rules.formats import ALL_FORMATS
from judges.traits.catalogue import Trait, traits_for
from turinggame.core.answers import CONVERSATION, SPEECH, SPEECH_CLIP

ASKED = 3

_JUDGED_SPEAKERS = {CONVERSATION.name: ["A", "B"], SPEECH.name: ["B"], SPEECH_CLIP.name: ["A"]}
# A lone voice answers nobody.
_NEED_A_PARTNER = {"memory", "logic", "implied_meaning", "sycophancy"}


def witnesses_of_seat(seat: Seat) -> dict[str, int]:
    """Seat numbers, by the names that this seat knows. None in practice, where the label is on show."""
    place = ALL_FORMATS[seat.round.format].places[seat.number]
    return {} if seat.round.kind == Kind.PRACTICE else {place.names[n]: n for n in place.judges}


def traits_of_seat(seat: Seat) -> list[Trait]:
    return _draw(seat.pk, traits_for(seat.round.medium == Medium.VOICE)) if witnesses_of_seat(seat) else []


def speakers_of_trial(trial: Trial) -> list[str]:
    """By the letters that its judge sees."""
    is_question = trial.attention is not None and trial.attention["shown"]["type"] == "check"
    return [] if is_question else _JUDGED_SPEAKERS.get(trial.set.deck, [])


def traits_of_trial(trial: Trial) -> list[Trait]:
    traits = traits_for(trial.set.deck != CONVERSATION.name)
    if trial.set.deck == SPEECH_CLIP.name:
        traits = [trait for trait in traits if trait.key not in _NEED_A_PARTNER]
    return _draw(trial.pk, traits) if speakers_of_trial(trial) else []


def _draw(own_id: str, traits: list[Trait]) -> list[Trait]:
    return Random(own_id).sample(traits, ASKED)
