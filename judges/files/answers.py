"""One answer to a task, from JSON: its `task`, its `cue` or `picture`, and the `answer`."""

from pathlib import Path
from typing import Any

from judges.benchmark.reading.text import label, read_file
from judges.exhibits import Answered
from turinggame.core.answers import TASKS, Stimulus
from turinggame.core.errors import Invalid

_FORM = '{"task": "word", "cue": "puppy", "answer": "dog"}'
_MOST_CUE_CHARS = 100


def answer_in(fields: dict[str, Any], folder: Path) -> Answered:
    """A picture is looked for from `folder`, and may be left out. Raises Invalid."""
    name = str(fields.get("task")).strip().lower()
    if not (task := TASKS.get("color" if name == "colour" else name)):
        raise Invalid(f'The "task" must be one of {", ".join(TASKS)}, as in {_FORM}.')
    if fields.get("answer") is None:
        raise Invalid(f'The file has no "answer". An answer looks like {_FORM}.')
    answer = task.read(fields["answer"])
    stimulus = _picture(fields.get("picture"), folder) if task.has_picture else _cue(fields.get("cue"))
    return Answered(task, stimulus, answer)


def _cue(given: object) -> Stimulus:
    if not (isinstance(given, str) and 0 < len(given.strip()) <= _MOST_CUE_CHARS):
        raise Invalid(f'A word needs its "cue", of 1 to {_MOST_CUE_CHARS} characters, as in {_FORM}.')
    return Stimulus(label(given.strip().lower()))


def _picture(given: object, folder: Path) -> Stimulus:
    if given is None or given == "":
        return Stimulus("")
    if not isinstance(given, str) or given != label(given):
        raise Invalid('The "picture" must be the name of a file.')
    from turinggame.core import pictures

    path = folder / given.replace("\\", "/")
    jpeg = pictures.prepare(read_file(path, pictures.MOST_BYTES), given)
    return Stimulus(path.name, lambda: jpeg)
