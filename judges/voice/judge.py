"""The voice judge: gives a verdict on how speaker B sounds, or declines to."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from judges import weights as weights_file
from judges.exhibits import Speech
from judges.learning import Example
from judges.protocol import Abstention, Highlight, Opinion
from judges.trained import TrainedJudge
from judges.voice import models
from judges.voice.encoder import SETTING, SHIPPED_WEIGHTS, Encoder
from turinggame.core import config
from turinggame.core.answers import SPEECH
from turinggame.core.errors import Invalid, SetupError
from turinggame.core.speech.store import SpeechStore

if TYPE_CHECKING:
    from judges.voice.head import Heads

# It was calibrated on a few corpora, none of players, which cannot vouch for more than 97%.
_MOST_LOG_ODDS = math.log(97 / 3)
_MOST_HIGHLIGHTS = 3


class VoiceJudge(TrainedJudge):
    slug = "voice"
    name = "Voice judge"
    about = "Listens to the sound of a voice, not its words, for the marks that speech synthesis leaves."
    takes = frozenset({SPEECH.name})
    uses_words = False
    code_version = 2

    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        super().__init__(weights)

    @cached_property
    def encoder(self) -> Encoder:
        """The one that the weights were trained on. Raises SetupError where the setting names another."""
        if self.card.get("judge") != self.slug or not isinstance(self.card.get("encoder"), str):
            raise SetupError(f"{self._weights} does not hold a voice judge's weights.")
        own = Encoder.named(self.card["encoder"])
        if config.text(SETTING) and (chosen := Encoder.chosen()) != own:
            raise SetupError(
                f"The weights in {self._weights} were trained on {own.name}, but {SETTING} is {chosen.name}."
                " Unset it, or train weights for it with `turinggame train --judge voice`."
            )
        return own

    @cached_property
    def _heads(self) -> "Heads":
        from judges.voice.head import Heads

        encoder, arrays = self.encoder, weights_file.read_arrays(self._weights)
        shapes = dict.fromkeys(("mean", "scale", "weights"), (encoder.size,)) | {"scalars": (3,)}
        with_expert = shapes | {f"expert_{name}": shape for name, shape in shapes.items()}
        if {name: array.shape for name, array in arrays.items()} not in (shapes, with_expert):
            raise SetupError(f"The weights in {self._weights} do not fit their encoder, {encoder.name}.")
        return Heads.of(arrays)

    def has_models(self, challenge: str) -> bool:
        return all(map(SpeechStore().has, Encoder.named(self.card["encoder"]).needs))

    def judge(self, speech: Speech) -> Opinion | Abstention:
        from judges.voice.features import frames_of
        from judges.voice.language import foreign_language
        from judges.voice.windows import windows_of

        if not isinstance(speech, Speech):
            return Abstention("This judge only listens, and was given no sound.")
        heads, windows = self._heads.each, windows_of(speech)
        if not windows:
            return Abstention("They said too little aloud to judge.")
        models.require_libraries()
        if foreign_language(speech):
            return Abstention("That did not sound like English, the only language this judge knows.")
        by_head: list[list[Highlight]] = [[] for _ in heads]
        heard = sum(window.seconds for window in windows)
        for window in windows:
            frames, parts = frames_of(window, self.encoder), round(window.seconds)
            length = window.seconds / parts
            for head, own in zip(heads, by_head, strict=True):
                for part, log_odds in enumerate(head.over_time(frames, parts).tolist()):
                    start, end = (round(window.start + at * length, 2) for at in (part, part + 1))
                    own.append(Highlight(window.turn, start, end, log_odds * length / heard))
        moments = min(by_head, key=lambda own: sum(moment.weight for moment in own))
        return _opinion(moments, is_one_turn=len(speech.spoken_by("B")) == 1)

    def learn(self, examples: Sequence[Example], out: Path) -> None:
        import numpy as np

        from judges.voice.features import features
        from judges.voice.head import equal_shares, refit

        spoken = ((each, each.exhibit) for each in examples if isinstance(each.exhibit, Speech))
        found = ((each, features(speech, self.encoder)) for each, speech in spoken)
        heard = [(each, vector) for each, vector in found if vector is not None]
        human = [each.human for each, _ in heard]
        if len(set(human)) < 2:
            raise Invalid("The voice judge can learn only from speech of both people and machines.")
        shares = equal_shares(human, [each.source for each, _ in heard])
        head = refit(
            self._heads.general,
            np.array([vector for _, vector in heard]),
            np.array(human),
            shares,
            len(heard),
        )
        weights_file.write(
            out,
            replace(self._heads, general=head).arrays,
            self.card | {"parent": self.card["digest"], "learnt": len(heard)},
        )


def chance_of(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(-_MOST_LOG_ODDS, min(_MOST_LOG_ODDS, log_odds))))


def _opinion(moments: list[Highlight], is_one_turn: bool) -> Opinion:
    """The moments' weights add up to the log odds."""
    p_human = chance_of(sum(moment.weight for moment in moments))
    kind, sign = ("a person", 1) if p_human >= 0.5 else ("a machine", -1)
    heaviest = sorted(moments, key=lambda moment: -sign * moment.weight)[:_MOST_HIGHLIGHTS]
    first = heaviest[0]
    where = f"from {first.start:.0f} to {first.end:.0f} s" + (
        "" if is_one_turn else f" into their turn {first.turn + 1}"
    )
    if abs(p_human - 0.5) < 0.15:
        reason = f"It was close, but the sound of the voice {where} tipped it towards {kind}."
    else:
        reason = f"The voice sounded like {kind}'s, most of all {where}."
    shown = sorted(
        (each for each in heaviest if sign * each.weight > 0), key=lambda each: (each.turn, each.start)
    )
    return Opinion(
        p_human, reason, highlights=tuple(replace(each, note=f"sounded like {kind}") for each in shown)
    )
