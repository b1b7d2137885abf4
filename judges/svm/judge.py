"""Embeds what the witness said, and asks the SVM on which side of its boundary that falls."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from judges.learning import Example
from judges.protocol import Abstention, NotNow, Opinion
from judges.text.reading import count_words, read
from judges.trained import TrainedJudge
from turinggame.core.errors import SetupError
from turinggame.core.transcript import Transcript

if TYPE_CHECKING:
    from judges.svm.model import Model
    from judges.text.calibration import Floats

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.npz")

Embed = Callable[[Sequence[str]], "Floats"]


class SvmJudge(TrainedJudge):
    slug = "svm"
    name = "SVM judge"
    about = "The judge of Zhang et al.: a support vector machine on an embedding of what the witness said."
    code_version = 1

    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        super().__init__(weights)

    @cached_property
    def _model(self) -> "Model":
        # A web process lists the judges without paying for numpy.
        from judges.svm.model import Model

        return self._load(Model.from_arrays)

    def has_models(self, challenge: str) -> bool:
        from turinggame.core.models.embedding import EmbeddingStore

        return EmbeddingStore().is_full()

    def judge(self, transcript: Transcript) -> Opinion | Abstention:
        return judge_messages(self._model, transcript.said_by("B"), _embed)

    def learn(self, examples: Sequence[Example], out: Path) -> None:
        from judges.svm.model import text_of
        from judges.text.windows import from_examples

        windows = from_examples(examples)
        vectors = _embed([text_of(reading) for reading in windows.readings])
        self._write_learnt(out, self._model.taught(vectors, windows).to_arrays(), len(vectors))


def judge_messages(model: "Model", messages: Sequence[str], embed: Embed) -> Opinion | Abstention:
    from judges.svm.model import text_of

    if isinstance(reading := read(messages), Abstention):
        return reading
    score = float(model.scores(embed([text_of(reading)]))[0])
    p_human = model.calibration.p_human(score, count_words(reading))
    near, far = ("people's", "machines'") if p_human >= 0.5 else ("machines'", "people's")
    how = "only a little more" if abs(p_human - 0.5) < 0.15 else "more"
    return Opinion(
        p_human, f"As a whole, what they said is {how} like the {near} chats it knows than the {far}."
    )


def _embed(texts: Sequence[str]) -> "Floats":
    from turinggame.core.models.embedding import embed

    try:
        return embed(texts)
    except SetupError as error:
        raise NotNow(str(error)) from error
