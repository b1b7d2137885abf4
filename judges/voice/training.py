"""Trains the voice judge on the public speech, and scores its recipe on what that leaves out."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from judges import weights
from judges.families import Progress
from judges.scorecard.trials import Outcome, Trial
from judges.voice import folds
from judges.voice.corpora import PAIRS
from judges.voice.encoder import Encoder
from judges.voice.folds import Clips
from judges.voice.gathering import SECONDS_HEARD, gather
from judges.voice.head import Numbers
from judges.voice.judge import VoiceJudge, chance_of
from judges.voice.rooms import REAL_ROOM_LEVEL
from judges.voice.site_voices import CORPUS as PIPER
from turinggame.core.answers import SPEECH

_LEFT_OUT = "one corpus of people and one of engines left out"
_NEW_LINES = "new people, and new lines in the site's own voices"
_HOW = (
    f"The first {SECONDS_HEARD} s of each clip, through the site's pipeline, without the check of language."
    " Threshold and calibration are fitted inside each training fold. Features, penalties and the rule for"
    " the threshold were chosen with these folds in view, so the figure flatters."
)


def train(data: Path, out: Path, progress: Progress) -> None:
    """On the encoder that TURINGGAME_VOICE_ENCODER names."""
    encoder = Encoder.chosen()
    clips, _ = gather(data, encoder, progress)
    progress("Fitting and calibrating.")
    write(clips.apart_from(np.zeros_like(clips.human)), encoder, out)


def write(clips: Clips, encoder: Encoder, out: Path) -> None:
    card = {
        "judge": VoiceJudge.slug,
        "encoder": encoder.name,
        "revisions": {model.source: model.revision for model in encoder.layers},
        "languages": ["en"],
        "corpora": sorted(set(clips.corpus.tolist())),
        "clips": len(set(clips.key.tolist())),
        "command": "turinggame train --judge voice",
    }
    weights.write(out, folds.trained(clips).arrays, card)


def trials(data: Path, progress: Progress) -> list[Trial]:
    clips, shortcuts = gather(data, Encoder.chosen(), progress)
    progress("Leaving out each pair of corpora.")
    by_source = folds.by_source(clips)
    noise = f"The noise is from AMI's meeting rooms, {REAL_ROOM_LEVEL} dB below the voice, added before the"
    noise += f" pipeline. Training adds only made-up noise. {_HOW}"
    found = [
        replace(_trial(clips, by_source, _LEFT_OUT, 0.9, _HOW), is_headline=True, most_accused=0.1),
        _trial(clips, by_source, f"{_LEFT_OUT}, with room noise on both kinds", 0.8, noise, room="real"),
        _trial(clips, by_source, f"{_LEFT_OUT}, cut to 1 or 2 s", None, _HOW, room="brief"),
    ]
    progress("Leaving out each set of matched pairs, and the site's own voices.")
    pairs = folds.left_out(clips, [clips.of(name) for name in PAIRS])
    note = "The same readers, real and synthesised; a real recording through a vocoder counts as a machine."
    note += f" The set's readers are taken out of every other corpus too. {_HOW}"
    found += [_trial(clips, pairs, "a set of matched pairs left out", 0.8, note), *_against_piper(clips)]
    progress("Scoring the controls.")
    control = folds.by_source(replace(clips, features=shortcuts))
    return [
        *found,
        replace(
            _trial(clips, control, _LEFT_OUT, None, "Sees only duration, level and silence."), judge="control"
        ),
        _shuffled(clips),
    ]


def _against_piper(clips: Clips) -> list[Trial]:
    people, piper = clips.of("speech-librispeech"), clips.of(PIPER)
    note = f"The people are LibriSpeech's readers, and no person or line was trained on. {_HOW}"
    unheard = folds.left_out(clips, [people | piper])
    voices, readers = (np.unique(clips.speaker[each]) for each in (piper, people))
    groups = [
        (piper & (clips.speaker == voice)) | np.isin(clips.speaker, readers[number :: len(voices)])
        for number, voice in enumerate(voices)
    ]
    known = "It knows these five voices, as the shipped weights do, so this says nothing of other engines."
    known += f" The people are from the three corpora above. {_HOW}"
    cut = "As the row above. People's turns are cut from longer ones, and the cut may help to tell them."
    with_known = folds.with_voices_known(clips, 5)
    return [
        _trial(clips, with_known, _NEW_LINES, 0.95, known),
        _trial(clips, with_known, f"{_NEW_LINES}, in turns of 1 or 2 s", None, cut, room="brief"),
        _trial(
            clips,
            folds.left_out(clips, groups),
            "the site's own voices, each left out in turn",
            None,
            f"The other voices and readers were trained on; the shipped weights know all five. {note}",
        ),
        _trial(clips, unheard, "the site's own voices and the people's corpus, all left out", None, note),
    ]


def _shuffled(clips: Clips) -> Trial:
    """A clip keeps its new label in every room, so a leak between folds would show."""
    _, first, places = np.unique(clips.key, return_index=True, return_inverse=True)
    shuffled = replace(clips, human=np.random.default_rng(0).permutation(clips.human[first])[places])
    note = "The voice judge's recipe, trained and scored on labels dealt at random. It should be near 0.5."
    return replace(
        _trial(shuffled, folds.by_source(shuffled), "shuffled labels", None, note), judge="control"
    )


def _trial(
    clips: Clips, log_odds: Numbers, setting: str, target: float | None, note: str, room: str = "clean"
) -> Trial:
    scored = clips.where(is_scored := ~np.isnan(log_odds) & (clips.room == room))
    columns = (each.tolist() for each in (scored.corpus, scored.speaker, scored.human, log_odds[is_scored]))
    outcomes = tuple(
        Outcome(corpus, speaker, human, chance_of(odds))
        for corpus, speaker, human, odds in zip(*columns, strict=True)
    )
    return Trial(VoiceJudge.slug, SPEECH.name, setting, outcomes, target=target, note=note)
