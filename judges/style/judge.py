"""The default judge of conversations. It needs no download."""

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from judges.learning import Example
from judges.protocol import Abstention, Opinion
from judges.style.explaining import explained
from judges.style.giveaways import giveaways
from judges.text.reading import count_words, read
from judges.trained import TrainedJudge
from turinggame.core.transcript import Transcript

if TYPE_CHECKING:
    from judges.style.model import Model

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.npz")
_LEAST_CHANCE = 0.05


class StyleJudge(TrainedJudge):
    slug = "style"
    name = "Style judge"
    about = (
        "Weighs the witness's wording and habits, such as repeating themselves, but not their punctuation."
    )
    code_version = 3

    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        super().__init__(weights)

    @cached_property
    def _model(self) -> "Model":
        # A web process lists the judges without paying for numpy.
        from judges.style.model import Model

        return self._load(Model.from_arrays)

    def judge(self, transcript: Transcript) -> Opinion | Abstention:
        return judge_messages(self._model, transcript.said_by("B"))

    def learn(self, examples: Sequence[Example], out: Path) -> None:
        from judges.text.windows import from_examples

        windows = from_examples(examples)
        self._write_learnt(out, self._model.taught(windows).to_arrays(), len(windows.readings))


def judge_messages(model: "Model", messages: Sequence[str]) -> Opinion | Abstention:
    if isinstance(reading := read(messages), Abstention):
        return reading
    weighing, words = model.weigh(reading), count_words(reading)
    slope = float(model.calibration.slope(weighing.score, words))
    p_human, tells = model.calibration.p_human(weighing.score, words), giveaways(reading)
    if tells:
        odds = p_human / (1 - p_human) * math.exp(sum(pull for _, pull in tells))
        p_human = max(_LEAST_CHANCE, odds / (1 + odds))
    return explained(p_human, messages, reading, weighing, slope, tells)
