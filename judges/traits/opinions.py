"""Turns a model's reading of an exhibit into an opinion, or declines to give one."""

import math
from collections.abc import Sequence
from contextlib import suppress

from judges.exhibits import Speech
from judges.protocol import Abstention, NotNow, Opinion, TraitScore
from judges.text.phrases import listed
from judges.traits import encoders, moments
from judges.traits.catalogue import TRAITS, traits_for
from judges.traits.measuring import Measured, abstention
from judges.traits.model import KEYS, Model, Reading
from judges.traits.ordinal import sigmoid

_CLOSE, _MOST_NAMED = 0.15, 3


def opinion(model: Model, exhibit: Measured, encoder: str) -> Opinion | Abstention:
    if declined := abstention(exhibit):
        return declined
    if _sounds_foreign(exhibit):
        return Abstention("That does not sound like English, the only language this judge knows.")
    features = encoders.features([exhibit], encoder, len(model.features.mean))
    reading = model.read(features, exhibit.is_ratable[None])
    applying = {trait.key for trait in traits_for(isinstance(exhibit.exhibit, Speech))}
    scores = tuple(score for score in scores_of(model, reading, 0) if score.trait in applying)
    if all(score.score is None for score in scores):
        return Abstention("None of the traits that this judge has learnt can be measured in that.")
    p_human = float(sigmoid(reading.log_odds[0]))
    reason = _reason(model, p_human, scores) + _caution(scores)
    return Opinion(p_human, reason, scores, moments.highlights(exhibit, scores), model.base)


def _sounds_foreign(exhibit: Measured) -> bool:
    """With no words to go by, it asks Whisper if that is on disk. This judge never waits for a download."""
    if exhibit.words or not isinstance(exhibit.exhibit, Speech):
        return False
    from turinggame.core.speech.catalogue import TINY
    from turinggame.core.speech.store import SpeechStore

    with suppress(NotNow):
        if SpeechStore().has(TINY):
            from judges.voice.language import foreign_language

            return foreign_language(exhibit.exhibit) is not None
    return False


def scores_of(model: Model, reading: Reading, row: int) -> list[TraitScore]:
    return [
        TraitScore(key) if math.isnan(score) else TraitScore(key, round(score, 2), model.sources[key], share)
        for key, score, share in zip(
            KEYS, reading.scores[row].tolist(), reading.contributions[row].tolist(), strict=True
        )
    ]


def _reason(model: Model, p_human: float, scores: Sequence[TraitScore]) -> str:
    kind, sign = ("a person", 1) if p_human >= 0.5 else ("a machine", -1)
    ranked = sorted(scores, key=lambda score: -sign * score.contribution)[:_MOST_NAMED]
    floor = max(sign * ranked[0].contribution / 4, 0.005)
    named = [_named(model, each) for each in ranked if sign * each.contribution >= floor]
    if not named:
        return f"No trait stood out, so this is only a lean towards {kind}."
    if abs(p_human - 0.5) < _CLOSE:
        return f"It was close, but {listed(named)} tipped it towards {kind}."
    return f"What pointed most to {kind} was {listed(named)}."


def _named(model: Model, score: TraitScore) -> str:
    """A trait weighs by its distance from the training mean, so even a high score may count against."""
    side = "higher" if score.contribution * model.pulls[KEYS.index(score.trait)] > 0 else "lower"
    return f"{TRAITS[score.trait].name.lower()} ({score.score:.1f} of 5, {side} than usual)"


def _caution(scores: Sequence[TraitScore]) -> str:
    is_weak = all(
        each.source == "proxy" and not TRAITS[each.trait].applies_to_text for each in scores if each.source
    )
    return " It had only rough measures of the sound, which tell little." if is_weak else ""
