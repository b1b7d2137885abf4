"""A light embedding of a picture, which is how much of it has each colour, and a word's fit with that."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np
from PIL import Image, ImageColor

from judges.benchmark.local.folds import Floats, Indices
from judges.benchmark.pairing import Pair
from turinggame.core import pictures
from turinggame.core.answers import Stimulus
from turinggame.core.errors import Invalid

_SIDE = 64
_HUES, _GREYS = 12, 5
# Each hue is pale or vivid, and dark or light.
BINS = _HUES * 4 + _GREYS
DESCRIPTION = f"a {BINS}-bin colour histogram of the picture"
# Of 255.
_LEAST_SATURATION, _LEAST_VALUE, _MIDDLE = 40, 40, 140
# CSS's brown is a dark red.
_EVERYDAY = {"brown": "saddlebrown"}


def histograms(pairs: Sequence[Pair]) -> tuple[Floats, list[str]]:
    """A row of length one for each picture, or of zeros where there is none; and a note on those."""
    with ThreadPoolExecutor(4) as threads:
        rows = np.array(list(threads.map(histogram, [pair.stimulus for pair in pairs])))
    absent = int((~rows.any(axis=1)).sum())
    note = f"{absent} of the {len(pairs)} pictures could not be had, so there the word was judged alone."
    return rows, [note] if absent else []


def fit(word: str, histogram: Floats) -> list[float]:
    """The share of the picture in the colour that the word names, and in its hue; and the hue's lead."""
    named = _bin_named(word)
    if named is None or not histogram.any():
        return [np.nan] * 3
    shares = histogram**2
    families = np.append(shares[: _HUES * 4].reshape(_HUES, 4).sum(axis=1), shares[_HUES * 4 :])
    family = families[named // 4 if named < _HUES * 4 else named - _HUES * 3]
    return [histogram[named], np.sqrt(family), family / families.max()]


@lru_cache(maxsize=1024)
def _bin_named(word: str) -> int | None:
    for name in (word.replace(" ", ""), *reversed(word.replace("-", " ").split())):
        if name in ImageColor.colormap:
            return int(_bins(Image.new("RGB", (1, 1), _EVERYDAY.get(name, name)))[0])
    return None


def histogram(stimulus: Stimulus) -> Floats:
    if stimulus.picture is None:
        return np.zeros(BINS)
    try:
        picture = pictures.decode(stimulus.picture())
    except (Invalid, OSError):
        return np.zeros(BINS)
    bins = _bins(picture.convert("RGB").resize((_SIDE, _SIDE), reducing_gap=2))
    return np.sqrt(np.bincount(bins, minlength=BINS) / bins.size)


def _bins(picture: Image.Image) -> Indices:
    hue, saturation, value = np.asarray(picture.convert("HSV"), np.intp).reshape(-1, 3).T
    # Turned by half a bin, so that red is not cut in two.
    hues = np.rint(hue * _HUES / 256).astype(np.intp) % _HUES
    coloured = hues * 4 + (saturation > _MIDDLE) * 2 + (value > _MIDDLE)
    grey = _HUES * 4 + value * _GREYS // 256
    return np.where((saturation < _LEAST_SATURATION) | (value < _LEAST_VALUE), grey, coloured)
