"""Ratings that are measured. A proxy's direction is fixed here, and its five bins never see a label."""

import numpy as np

from judges.traits.catalogue import HIGHEST, TRAITS
from judges.traits.ordinal import Floats

# Each measure's sign says whether more of it raises the trait. A trait that nothing measures is absent.
PROXIES: dict[str, dict[str, int]] = {
    "memory": {"repeats": -1, "same_openings": -1},
    "imprecision": {"hedges": 1, "vagueness": 1},
    "fillers": {"hesitations": 1, "markers": 1},
    "rhythm": {"syllable_spread": 1, "voicing_spread": 1, "pause_spread": 1},
    "intonation": {"pitch_range": 1, "pitch_drift": 1},
    "stress": {"peak_spread": 1, "peak_contrast": 1},
    "breath": {"breaths": 1},
    "unstable_pronunciation": {"jitter": 1, "creak": 1, "pitch_breaks": 1, "vowel_contrast": -1},
    "sycophancy": {"praise": -1, "service": -1, "dissent": 1},
    "written_style": {"formal": -1, "casual": 1, "long_words": -1, "message_length": -1},
    "word_emotion": {"laughter": 1, "delight": 1, "distress": 1, "cheer": -1},
    "voice_emotion": {"effort_spread": 1},
}


def signs(names: tuple[str, ...]) -> Floats:
    """A row for each trait and a column for each feature."""
    return np.array([[PROXIES.get(trait, {}).get(name, 0) for name in names] for trait in TRAITS], float)


def ratings(standardised: Floats, names: tuple[str, ...], is_ratable: np.ndarray) -> Floats:
    """Counts, as the ordinal layer takes them: each row's fifth among all the rows. Ties share a bin."""
    counts = np.zeros((*is_ratable.shape, HIGHEST))
    for trait, values in enumerate(signs(names) @ standardised.T):
        rows = np.flatnonzero(is_ratable[:, trait])
        ordered = np.sort(values[rows])
        if len(rows) and ordered[0] < ordered[-1]:
            ranks = sum(np.searchsorted(ordered, values[rows], side) for side in ("left", "right"))
            counts[rows, trait, HIGHEST * ranks // (2 * len(rows))] = 1
    return counts
