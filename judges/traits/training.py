"""Makes the trait judge's shipped weights, and scores it on whole sources left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from judges.exhibits import Speech
from judges.families import Progress
from judges.learning import Example
from judges.scorecard.trials import Outcome, Trial
from judges.traits import corpora, encoders, fitting, model, people
from judges.traits.measuring import IS_OF_WORDS, IS_WORDED, MEASURES
from judges.traits.model import Model, Scaling
from judges.traits.ordinal import Floats, Mask
from judges.traits.sample import Sample
from turinggame.core.answers import CONVERSATION, SPEECH
from turinggame.core.transcript import Transcript

# No public speech has both kinds talking freely, so words weigh as they do in typed chats, by this much.
_SPOKEN_WORDS_SHARE = 0.5

_SETTING = "each corpus left out in turn, with its speakers"
_TUNED = "The measures and the verdict's least weight were chosen with these folds in view."
_NOTES = {CONVERSATION.name: _TUNED, SPEECH.name: f"By sound alone, with no captions. {_TUNED}"}


@dataclass(frozen=True)
class _Run:
    examples: Sequence[Example]
    is_judged: Mask
    # Of those that are judged.
    sample: Sample
    trained: fitting.Trained


def train(data: Path, out: Path, progress: Progress) -> None:
    runs = _runs(data, progress)
    text, sound = runs[CONVERSATION.name].trained.model, runs[SPEECH.name].trained.model
    fitted = (each for run in runs.values() for each in run.examples if corpora.may_be_fitted(each))
    card = {
        "encoder": "measures",
        "features": MEASURES,
        "is_monotone": True,
        "corpora": sorted({corpora.slug_of(each.source) for each in fitted}),
        "agreements": {challenge: run.trained.agreements for challenge, run in runs.items()},
        "people": {name: people.figures(run.trained.model, run.sample) for name, run in runs.items()},
    }
    model.save(out, {CONVERSATION.name: text, SPEECH.name: _with_words(sound, text)}, card)


def _runs(data: Path, progress: Progress) -> dict[str, _Run]:
    runs = {}
    for challenge, read in ((CONVERSATION.name, corpora.chats), (SPEECH.name, corpora.clips)):
        progress(f"Measuring traits in {challenge}")
        everything = encoders.sample_of(examples := read(data))
        everything.may_be_fitted[:] = [*map(corpora.may_be_fitted, examples)]
        sample = everything.only(is_judged := everything.is_judged)
        progress(f"Training on {len(sample)} of them, and again without each source")
        runs[challenge] = _Run(examples, is_judged, sample, _by_source(sample))
    return runs


def _by_source(sample: Sample) -> fitting.Trained:
    return fitting.trained(sample, _sources(sample), is_monotone=True)


def _sources(sample: Sample) -> list[Mask]:
    return [sample.sources == name for name in np.unique(sample.sources)]


def _with_words(sound: Model, text: Model) -> Model:
    def merged(of_text: Scaling, of_sound: Scaling, is_text: Mask) -> Scaling:
        return Scaling(
            np.where(is_text, of_text.mean, of_sound.mean), np.where(is_text, of_text.spread, of_sound.spread)
        )

    return replace(
        sound,
        features=merged(text.features, sound.features, IS_OF_WORDS),
        weights=np.where(IS_WORDED[:, None], text.weights, sound.weights),
        biases=np.where(IS_WORDED, text.biases, sound.biases),
        cuts=np.where(IS_WORDED[:, None], text.cuts, sound.cuts),
        sources={**sound.sources, **text.sources},
        latents=merged(text.latents, sound.latents, IS_WORDED),
        pulls=np.where(IS_WORDED, _SPOKEN_WORDS_SHARE * text.pulls, sound.pulls),
    )


def trials(data: Path, progress: Progress) -> list[Trial]:
    found = []
    for challenge, run in _runs(data, progress).items():
        progress(f"Training the {challenge} controls")
        held_out = _outcomes(run, run.trained.held_out_log_odds)
        shuffled = replace(run.sample, human=np.random.default_rng(0).permutation(run.sample.human))
        by_chance = tuple(shuffled.outcomes(_by_source(shuffled).held_out_log_odds))
        shortcuts, setting = _SHORTCUTS[challenge]
        by_shortcuts = _outcomes(run, _control(run, shortcuts))
        found += [
            Trial("traits", challenge, _SETTING, held_out, is_headline=True, note=_NOTES[challenge]),
            Trial("traits", challenge, "the same, with the labels shuffled", by_chance),
            Trial("control", challenge, f"{setting}, on the trait judge's folds", by_shortcuts),
        ]
    return found


def _outcomes(run: _Run, log_odds: Floats) -> tuple[Outcome, ...]:
    declined = compress(run.examples, ~run.is_judged)
    return (*run.sample.outcomes(log_odds), *(Outcome(e.source, e.speaker, e.human, None) for e in declined))


def _control(run: _Run, shortcuts: Callable[[Any], list[float]]) -> Floats:
    from sklearn.linear_model import LogisticRegression

    sample, log_odds = run.sample, np.full(len(run.sample), np.nan)
    values = np.array([shortcuts(each.exhibit) for each in compress(run.examples, run.is_judged)])
    values = Scaling.of(values)(values)
    for rows in _sources(sample):
        rest = sample.apart_from(rows)
        shares = sample.only(rest).shares() * rest.sum()
        control = LogisticRegression().fit(values[rest], sample.human[rest], shares)
        log_odds[rows] = control.decision_function(values[rows])
    return log_odds


def _of_a_chat(chat: Transcript) -> list[float]:
    return [len(chat.said_by("B")), float(bool(chat.said_by("A")))]


def _of_a_clip(clip: Speech) -> list[float]:
    samples = np.abs(np.frombuffer(clip.turns[0].sound, "<i2").astype(float))
    return [np.log(len(samples)), np.log(samples.mean()), np.mean(samples < samples.mean() / 10)]


_SHORTCUTS: dict[str, tuple[Callable[[Any], list[float]], str]] = {
    CONVERSATION.name: (_of_a_chat, "the count of messages, and whether A's are there"),
    SPEECH.name: (_of_a_clip, "duration, level and silence"),
}
