"""Trains the task judges from public data, and tries them on stimuli and machines that they never saw."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from judges.answers import sources
from judges.answers.features import CONTROL, RECIPES, Recipe
from judges.answers.fitness import objection_to
from judges.answers.fitting import Table, fit
from judges.answers.judge import AnswerJudge, AnswerSvmJudge, save
from judges.benchmark import kreiman
from judges.benchmark.local.folds import Floats
from judges.exhibits import Answered
from judges.families import Progress
from judges.learning import Example
from judges.scorecard.trials import Outcome, Trial
from turinggame.core.answers import CAPTION, FREE_VIEWING, TASKS, Challenge

# Those on which the interval in `trials` lies above chance. For the rest, a judge waits to be taught.
SHIPPED = {AnswerJudge.slug: ("caption", "object", "fv"), AnswerSvmJudge.slug: ("object", "fv")}

_CREDITS = {
    sources.KREIMAN: kreiman.CREDIT,
    sources.OSIE: "Xu, Jiang, Wang, Kankanhalli and Zhao 2014 (OSIE)",
}
_POOL_NOTE = "The paper's pool, {} stimuli. It names no person, so one may be on both sides."
_GAZE_NOTE = (
    "OSIE, {} pictures, with viewers held out too. The machines are three of ours, cut to people's lengths."
)
_LAB_NOTE = "Only {} pictures of the paper's pool, and paths of any length."
_UNSHIPPED = " No weights ship for this task."
_CHOSEN = " The tasks that ship, and the form of the calibration, were chosen with these folds in view."
_COCO_NOTE = "The machines' captions are of other pictures, and they learnt to write from COCO's."


def train(data: Path, out: Path, progress: Progress) -> None:
    """The SVM's weights go beside `out`, with -svm added to its name."""
    wanted = [task for task in TASKS.values() if any(task.name in names for names in SHIPPED.values())]
    examples = {task.name: _fit_for_use(_examples(data, task, progress)) for task in wanted}
    for slug, path in ((AnswerJudge.slug, out), (AnswerSvmJudge.slug, out.with_stem(f"{out.stem}-svm"))):
        with threadpool_limits(1):
            models = {task: fit(Table.of(RECIPES[slug], examples[task])) for task in SHIPPED[slug]}
        corpora = sorted({_corpus(TASKS[task]) for task in models})
        counts = {task: len(examples[task]) for task in models}
        credits = [_CREDITS[corpus] for corpus in corpora]
        # The built-in answerer whose gaze is learnt.
        corpora += ["saliency"] if "fv" in models else []
        save(path, models, {"judge": slug, "corpora": corpora, "credits": credits, "examples": counts})
        progress(f"The judge {slug} is in {path}")


def trials(data: Path, progress: Progress) -> list[Trial]:
    with threadpool_limits(1):
        return [trial for task in TASKS.values() for trial in _trials_of(data, task, progress)]


def held_out(recipe: Recipe, examples: Sequence[Example], hides_machines: bool) -> tuple[Outcome, ...]:
    """Each answer is judged once, by weights that saw neither its stimulus nor, if hidden, its machine."""
    table = Table.of(recipe, _fit_for_use(examples))
    p_human = np.full(len(table.human), np.nan)
    hidden: Sequence[str | None] = table.machines if hides_machines else [None]
    # People are dealt out among the fits.
    dealt = np.random.default_rng(0).permutation(len(table.human)) % len(hidden)
    for turn, machine in enumerate(hidden):
        its_own = table.by(machine) | (table.human & (dealt == turn)) | (machine is None)
        for fold in np.unique(table.folds[its_own]):
            judged = its_own & (table.folds == fold)
            model = fit(table.rows((table.folds != fold) & ~table.by(machine)))
            p_human[judged] = model.p_human(model.pulls(table.rows(judged).blocks))
    return _outcomes(examples, p_human)


def _trials_of(data: Path, task: Challenge, progress: Progress) -> Iterator[Trial]:
    examples = _examples(data, task, progress)
    about = (_GAZE_NOTE if task == FREE_VIEWING else _POOL_NOTE).format(_stimuli(examples))
    for slug, recipe in (RECIPES | {"control": CONTROL}).items():
        progress(f"Scoring {slug} on {task.name}")
        ships = task.name in SHIPPED.get(slug, ())
        note = about + (" It sees length alone." if recipe is CONTROL else _CHOSEN if ships else _UNSHIPPED)
        outcomes = held_out(recipe, examples, hides_machines=True)
        yield Trial(slug, task.name, "stimuli, and each machine in turn", outcomes, ships, note=note)
        if task == CAPTION:
            people = _unseen(recipe, examples, sources.coco_captions(data))
            machines = tuple(outcome for outcome in outcomes if not outcome.human)
            yield Trial(
                slug, task.name, "COCO's people, and each machine", people + machines, note=_COCO_NOTE
            )
        if ships:
            outcomes = held_out(recipe, examples, hides_machines=False)
            yield Trial(slug, task.name, "stimuli alone, so the machines are known", outcomes, note=about)
        if task == FREE_VIEWING:
            shown = sources.papers_pool(data, task)
            outcomes, note = _unseen(recipe, examples, shown), _LAB_NOTE.format(_stimuli(shown))
            yield Trial(slug, task.name, "another lab's people and machines", outcomes, note=note)


def _unseen(recipe: Recipe, taught: Sequence[Example], shown: Sequence[Example]) -> tuple[Outcome, ...]:
    model = fit(Table.of(recipe, _fit_for_use(taught)))
    p_human = model.p_human(model.pulls(Table.of(recipe, _fit_for_use(shown)).blocks))
    return _outcomes(shown, p_human)


def _outcomes(examples: Sequence[Example], p_human: Floats) -> tuple[Outcome, ...]:
    """`p_human` lacks those that the judges pass over."""
    given = iter(p_human.tolist())
    return tuple(
        Outcome(each.source, each.speaker, each.human, None if objection_to(_answer(each)) else next(given))
        for each in examples
    )


def _examples(data: Path, task: Challenge, progress: Progress) -> list[Example]:
    progress(f"Reading {_corpus(task)} for {task.name}")
    return sources.osie_gaze(data) if task == FREE_VIEWING else sources.papers_pool(data, task)


def _corpus(task: Challenge) -> str:
    return sources.OSIE if task == FREE_VIEWING else sources.KREIMAN


def _fit_for_use(examples: Sequence[Example]) -> list[Example]:
    return [example for example in examples if not objection_to(_answer(example))]


def _stimuli(examples: Sequence[Example]) -> int:
    return len({_answer(example).stimulus.key for example in examples})


def _answer(example: Example) -> Answered:
    return cast(Answered, example.exhibit)
