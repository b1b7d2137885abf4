"""The two trained judges of the imitation tasks. Each takes the tasks that its weights have."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from judges import weights as weights_file
from judges.answers.fitness import objection_to
from judges.exhibits import Answered
from judges.learning import Example
from judges.protocol import Abstention, NotNow, Opinion
from judges.splits import stable_fraction
from judges.trained import TrainedJudge
from turinggame.core.answers import FREE_VIEWING, TASKS
from turinggame.core.errors import Invalid, SetupError

if TYPE_CHECKING:
    from judges.answers.model import Model

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.npz")
SHIPPED_SVM_WEIGHTS = Path(__file__).with_name("weights-svm.npz")

# Of each kind, for one task. The most keeps a lesson within a worker's memory.
FEWEST_EXAMPLES, _MOST_EXAMPLES = 20, 2000
_CLOSE = 0.1


class AnswerJudge(TrainedJudge):
    slug = "answers"
    name = "Answer judge"
    about = "Weighs an answer's wording, style and meaning, or the way in which an eye moved over a picture."
    code_version = 1
    # What `learn` can add to `takes`.
    learns = frozenset(TASKS)

    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        super().__init__(weights)

    @cached_property
    def takes(self) -> frozenset[str]:  # type: ignore[override]
        return frozenset(self.card.get("tasks", ()))

    @cached_property
    def _models(self) -> dict[str, "Model"]:
        # A web process lists the judges without paying for numpy.
        from judges.answers.model import Model

        return self._load(
            lambda arrays: {task: Model.from_arrays(arrays, task) for task in sorted(self.takes)}
        )

    def has_models(self, challenge: str) -> bool:
        from turinggame.core.models.embedding import EmbeddingStore

        return challenge == FREE_VIEWING.name or EmbeddingStore().is_full()

    def judge(self, answered: Answered, /) -> Opinion | Abstention:
        if not isinstance(answered, Answered):
            return Abstention("This judge takes only answers to the imitation tasks.")
        if answered.task.name not in self.takes:
            return Abstention(f"This judge has not been trained on the task {answered.task.name} yet.")
        if objection := objection_to(answered):
            return objection
        from judges.answers.features import RECIPES

        model = self._models[answered.task.name]
        try:
            blocks = RECIPES[self.slug].blocks([answered])
        except SetupError as error:
            raise NotNow(error.message) from error
        pulls = model.pulls(blocks)
        p_human = float(model.p_human(pulls)[0])
        return Opinion(p_human, _reason(p_human, [block.what for block in blocks], pulls[0].tolist()))

    def learn(self, examples: Sequence[Example], out: Path) -> None:
        """A task with too few examples keeps its weights, or stays without. Raises Invalid where all do."""
        from judges.answers import fitting
        from judges.answers.features import RECIPES

        lessons = {task: chosen for task in TASKS if (chosen := _lesson(examples, task))}
        if not lessons:
            raise Invalid(f"No task has {FEWEST_EXAMPLES} answers by people and as many by machines.")
        models = self._models | {
            task: fitting.fit(fitting.Table.of(RECIPES[self.slug], chosen), self._models.get(task))
            for task, chosen in lessons.items()
        }
        lesson = {"from": self.version, "examples": sum(map(len, lessons.values())), "tasks": [*lessons]}
        save(out, models, self.card | {"lessons": [*self.card.get("lessons", ()), lesson]})


class AnswerSvmJudge(AnswerJudge):
    slug = "answers-svm"
    name = "Answer SVM judge"
    about = "The judge of Zhang et al.: a support vector machine on an answer's embedding, or points of gaze."

    def __init__(self, weights: Path = SHIPPED_SVM_WEIGHTS) -> None:
        super().__init__(weights)


def save(out: Path, models: dict[str, "Model"], card: dict[str, object]) -> None:
    arrays = {name: array for task in sorted(models) for name, array in models[task].to_arrays(task).items()}
    weights_file.write(out, arrays, card | {"tasks": sorted(models)})


def _lesson(examples: Sequence[Example], task: str) -> list[Example]:
    fit = [
        example
        for example in examples
        if isinstance(shown := example.exhibit, Answered)
        and shown.task.name == task
        and not objection_to(shown)
    ]
    fit.sort(key=lambda example: stable_fraction("lesson", repr((example.speaker, example.exhibit))))
    kinds = [[example for example in fit if example.human == human] for human in (True, False)]
    if min(map(len, kinds)) < FEWEST_EXAMPLES:
        return []
    return [example for kind in kinds for example in kind[:_MOST_EXAMPLES]]


def _reason(p_human: float, names: Sequence[str], pulls: Sequence[float]) -> str:
    kind, sign = ("a person", 1) if p_human >= 0.5 else ("a machine", -1)
    totals = dict.fromkeys(names, 0.0)
    for name, pull in zip(names, pulls, strict=True):
        totals[name] += sign * pull
    what, pull = max(totals.items(), key=lambda total: total[1])
    if pull <= 0:
        return f"Nothing in the answer stood out, so this is only a lean towards {kind}."
    if abs(p_human - 0.5) < _CLOSE:
        return f"It was close, but {what} tipped it towards {kind}."
    return f"What seemed most like {kind} was {what}."
