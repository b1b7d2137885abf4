"""The public answers: the paper's pools, COCO's captions, and OSIE's gaze beside three machines of ours."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from agents.answering.saliency import COLUMNS, ROWS, saliency
from agents.answering.scanning import scan_path
from judges.answers.fitness import objection_to
from judges.answers.fitting import FOLDS, fold_of
from judges.benchmark import kreiman
from judges.benchmark.local.folds import Floats
from judges.benchmark.pools import read_pool
from judges.benchmark.reading.text import as_json, as_text, read_file
from judges.exhibits import Answered
from judges.learning import Example
from judges.splits import stable_fraction
from turinggame.core import pictures
from turinggame.core.answers import (
    CAPTION,
    FREE_VIEWING,
    GAZE_HEIGHT,
    GAZE_WIDTH,
    MOST_POINTS,
    Challenge,
    Stimulus,
)
from turinggame.core.errors import SetupError

KREIMAN, OSIE, COCO = "kreiman", "osie", "tiny-coco"

_OSIE_SCALE = (GAZE_WIDTH / 800, GAZE_HEIGHT / 600)
_CELL = GAZE_WIDTH / COLUMNS
_X, _Y = np.meshgrid((np.arange(COLUMNS) + 0.5) * _CELL, (np.arange(ROWS) + 0.5) * _CELL)
_CENTRE_BIAS = np.exp(-((_X / GAZE_WIDTH - 0.5) ** 2 + (_Y / GAZE_HEIGHT - 0.5) ** 2) / (2 * 0.2**2))
_INHIBITED_RADIUS = 100


def papers_pool(data: Path, task: Challenge) -> list[Example]:
    """The pool names no person, so the people who answered one stimulus count as one speaker."""
    pool = read_pool(data / KREIMAN, task)
    return [
        Example(
            Answered(task, pool[record.key].stimulus, record.answer),
            record.is_human,
            speaker=record.machine or f"people on {record.key}",
            source=record.machine or KREIMAN,
        )
        for record in kreiman.records(data / KREIMAN, task)
    ]


def coco_captions(data: Path) -> list[Example]:
    """People's alone, so they are only judged, and never learnt from."""
    paths = sorted((data / COCO).glob("*/annotations/captions_*.json"))
    if not paths:
        raise SetupError(f"COCO's captions are not in {data / COCO}.")
    files = [
        as_json(as_text(read_file(path, kreiman.MOST_POOL_BYTES), str(path)), str(path)) for path in paths
    ]
    said = [(str(each["image_id"]), each["caption"]) for file in files for each in file["annotations"]]
    return [
        Example(Answered(CAPTION, Stimulus(key), CAPTION.read(caption)), True, f"people on {key}", COCO)
        for key, caption in said
    ]


def osie_gaze(data: Path) -> list[Example]:
    """A viewer is heard from on the pictures of one fold alone, so a fold holds out its viewers too."""
    folder = data / OSIE / "data"
    try:
        recorded = loadmat(folder / "eye" / "fixations.mat", simplify_cells=True)["fixations"]
    except (OSError, ValueError, KeyError) as error:
        raise SetupError(f"Cannot read OSIE's fixations in {folder / 'eye'}.") from error
    found = [(folder / "stimuli" / each["img"], each["subjects"]) for each in recorded]
    if not (examples := [each for path, seen in found if path.is_file() for each in _on_picture(path, seen)]):
        raise SetupError(f"None of OSIE's pictures is in {folder / 'stimuli'}.")
    return examples


def _on_picture(path: Path, viewers: list[dict[str, Floats]]) -> Iterator[Example]:
    def answered(points: object) -> Answered:
        return Answered(FREE_VIEWING, Stimulus(path.name), FREE_VIEWING.read(points))

    sizes = []
    for number in range(fold_of(path.name), len(viewers), FOLDS):
        points = np.c_[viewers[number]["fix_x"], viewers[number]["fix_y"]] * _OSIE_SCALE
        if not objection_to(person := answered(points.tolist())):
            sizes.append(person.task.size(person.answer))
            yield Example(person, True, f"viewer {number + 1}", OSIE)
    salient = saliency(pictures.decode(read_file(path, pictures.MOST_BYTES), str(path)).convert("RGB"))
    seed = int(2**32 * stable_fraction("gaze", path.name))
    paths = {
        "saliency": scan_path(salient, seed),
        "centre-bias": scan_path(_CENTRE_BIAS, seed + 1),
        "winner-take-all": _winners(salient, seed),
    }
    # Each is as long as some person's, or its length would give it away.
    np.random.default_rng(seed).shuffle(sizes)
    for (machine, looks), size in zip(paths.items(), sizes, strict=False):
        yield Example(answered(looks[:size]), False, machine, machine)


def _winners(salient: Floats, seed: int) -> list[tuple[float, float]]:
    """The classic model: the eye goes to the strongest place that it has not yet been near."""
    left, looks, chance = salient.copy(), [], np.random.default_rng(seed)
    for _ in range(MOST_POINTS):
        x, y = _X.flat[left.argmax()], _Y.flat[left.argmax()]
        left[np.hypot(_X - x, _Y - y) < _INHIBITED_RADIUS] = 0
        across, down = chance.uniform(-_CELL / 2, _CELL / 2, 2)
        looks.append((x + across, y + down))
    return looks
