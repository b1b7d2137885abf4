"""Trains the style judge, and scores every judge of conversations on what it never saw."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from judges import weights
from judges.ngram.judge import NgramJudge
from judges.protocol import Abstention, Opinion
from judges.scorecard.trials import Outcome, Trial
from judges.style.fitting import Trainer
from judges.style.judge import judge_messages
from judges.svm import embeddings
from judges.svm import judge as svm_judge
from judges.svm import training as svm_training
from judges.text import control
from judges.text.folds import MOST_ACCUSED
from judges.text.trials import Ask, Opening, Retype, openings, outcomes, shuffled, stripped, tidied
from judges.text.windows import cut_short
from judges.training import shipped_pack
from judges.training.corpora import all_sources
from judges.training.saving import provenance
from judges.training.sources import Source
from turinggame.core.answers import CONVERSATION
from turinggame.core.transcript import Message, Transcript

_TARGET = 0.85
# No one read these machines' chats, or a score on them, until the cues and settings were fixed.
_SEALED = "GPT-2"
_LEFT_OUT = "each corpus left out"
_LENGTH = "A chat is the witness's first 4 to 8 messages."
_KNOWN = "new speakers and chats of the corpora that it was trained on"
_RETYPED: dict[str, Retype] = {
    "no case or punctuation": stripped,
    "case and punctuation tidied": tidied,
    "messages cut to 12 words": cut_short,
    "first 2 messages": lambda messages: messages[:2],
}


def train(data: Path, out: Path, progress: Callable[[str], None]) -> None:
    progress("Reading chats")
    sources = all_sources(data)
    progress("Training, and again without each corpus to calibrate")
    weights.write(out, Trainer(sources).without().to_arrays(), provenance(sources))


def trials(data: Path, progress: Callable[[str], None]) -> list[Trial]:
    progress("Reading chats")
    sources, found = all_sources(data), []
    for name, score in {"style": style_trials, "svm": svm_trials, "ngram": ngram_trials}.items():
        progress(f"Scoring the {name} judge")
        found += score(sources)
    progress("Scoring the controls")
    return [*found, control_trial(sources), shuffled_trial(sources)]


def style_trials(sources: Sequence[Source]) -> list[Trial]:
    trainer = Trainer(sources)

    @cache
    def without(*corpora: str) -> Ask:
        return _ask(partial(judge_messages, trainer.without(corpora)))

    chats = openings(sources, test_only=False)
    note = (
        f"{_LENGTH} Experts, threshold and calibration are fitted inside each fold. The cues, their "
        f"directions and the settings were chosen with the scores of all corpora but {_SEALED} in view, so "
        "it flatters."
    )
    left_out = outcomes(chats, without)
    found = [_headline("style", _LEFT_OUT, left_out, note)]
    for how, retype in _RETYPED.items():
        found.append(_trial("style", f"{_LEFT_OUT}, {how}", outcomes(chats, without, retype)))
    known = outcomes(_of_known(sources), lambda _: without())
    note = "Machines that it has an expert for. The settings were chosen with these chats in view."
    found.append(_trial("style", _KNOWN, known, note))
    strangers = tuple(outcome for outcome in left_out if outcome.human)
    if pack := [source for source in sources if source.name == shipped_pack.NAME]:
        said = outcomes(openings(pack, test_only=True), lambda _: without())
        note = (
            "Claude's sides of the shipped pack, put to weights that learnt from its seven other voices. "
            "The people are those of the first row, each corpus left out."
        )
        found.append(_trial("style", "a large model's casual voice left out", strangers + said, note))
    if sealed := tuple(outcome for outcome in left_out if outcome.source == _SEALED):
        note = (
            f"{_SEALED}'s chats had no say in the design. The people are not sealed: they are those of the "
            "first row, each corpus left out."
        )
        found.append(_trial("style", "a sealed small model", strangers + sealed, note))
    return found


def svm_trials(sources: Sequence[Source]) -> list[Trial]:
    trainer = svm_training.Trainer(sources)

    @cache
    def without(*corpora: str) -> Ask:
        return _ask(partial(svm_judge.judge_messages, trainer.without(corpora), embed=embeddings.cached))

    note = f"{_LENGTH} Its settings are scikit-learn's defaults, and it is calibrated inside each fold."
    return [_headline("svm", _LEFT_OUT, outcomes(openings(sources, test_only=False), without), note)]


def ngram_trials(sources: Sequence[Source]) -> list[Trial]:
    judge = NgramJudge()
    ask = _ask(lambda messages: judge.judge(Transcript(tuple(Message("B", text) for text in messages))))
    strangers = [source for source in sources if source.corpus_slug not in judge.card["corpora"]]
    said = outcomes(openings(strangers, test_only=False), lambda _: ask)
    note = f"{_LENGTH} These are the weights that ship, so the corpora are fewer than in the other rows."
    return [_headline("ngram", "corpora that it was never trained on", said, note)]


def control_trial(sources: Sequence[Source]) -> Trial:
    trainer = control.Trainer(sources)
    said = outcomes(openings(sources, test_only=False), cache(lambda corpus: trainer.without([corpus])))
    return _trial("control", _LEFT_OUT, said, "It sees only the messages' length, case and punctuation.")


def shuffled_trial(sources: Sequence[Source]) -> Trial:
    mixed = shuffled(sources)
    ask = _ask(partial(judge_messages, Trainer(mixed).without()))
    said = outcomes(_of_known(mixed), lambda _: ask)
    return _trial(
        "style", "labels shuffled", said, "Shuffled in training and in scoring, so it should score near 0.5."
    )


def _of_known(sources: Sequence[Source]) -> list[Opening]:
    return openings([source for source in sources if source.of("fit")], test_only=True)


def _ask(judge: Callable[[Sequence[str]], Opinion | Abstention]) -> Ask:
    return lambda messages: answer.p_human if isinstance(answer := judge(messages), Opinion) else None


def _trial(judge: str, setting: str, said: tuple[Outcome, ...], note: str = "") -> Trial:
    return Trial(judge, CONVERSATION.name, setting, said, note=note)


def _headline(judge: str, setting: str, said: tuple[Outcome, ...], note: str) -> Trial:
    return Trial(judge, CONVERSATION.name, setting, said, True, _TARGET, MOST_ACCUSED, note)
