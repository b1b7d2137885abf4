"""Trains on someone's own table of labels and ratings, with their features or their files."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from judges.benchmark.reading.text import label
from judges.exhibits import Speech, challenge_of
from judges.learning import Example
from judges.scorecard.trials import Outcome
from judges.traits import encoders, fitting, model, rating_fit
from judges.traits.judge import PRECOMPUTED
from judges.traits.model import KEYS
from judges.traits.precomputed import Features
from judges.traits.sample import Sample, counted, folds
from judges.traits.tables import Rated, Table
from turinggame.core.errors import Invalid
from turinggame.core.transcript import Transcript

_FOLDS, _FEWEST_SPEAKERS = 5, 2
_UNNAMED = "own data"


@dataclass(frozen=True)
class Result:
    trained: fitting.Trained
    outcomes: list[Outcome]


def from_features(features: Features, table: Table) -> dict[str, Sample]:
    """Rows with no ids are taken in the order of the table's."""
    rows, values = _labelled(table), features.values
    if features.ids is not None:
        places = {key: place for place, key in enumerate(features.ids)}
        if lacking := [key for key in rows if key not in places]:
            raise Invalid(f"{rows[lacking[0]].place} names {label(lacking[0])!r}, which has no features.")
        values = values[[places[key] for key in rows]]
    elif len(values) != len(rows):
        raise Invalid(
            f"There are {len(values)} rows of features, with no ids, for a table of {len(rows)} ids."
        )
    sample = Sample(
        features=values,
        # Not the columns' own names, or a proxy could take one for a measure of ours.
        names=(PRECOMPUTED,) * values.shape[1],
        sees=np.ones((len(KEYS), values.shape[1]), bool),
        is_ratable=np.ones((len(values), len(KEYS)), bool),
        human=np.array([row.human for row in rows.values()]),
        speakers=np.array([row.speaker for row in rows.values()]),
        sources=np.array([row.source or _UNNAMED for row in rows.values()]),
        may_be_fitted=np.ones(len(values), bool),
        ratings=counted(row.ratings for row in rows.values()),
    )
    return {PRECOMPUTED: sample}


def from_files(
    read: Callable[[str], Transcript | Speech], table: Table, encoder: str, warn: Callable[[str], None]
) -> dict[str, Sample]:
    """By challenge. A file that cannot be read or judged is left out, and `warn` is told."""
    examples: dict[str, dict[str, Example]] = {}
    for key, row in _labelled(table).items():
        try:
            example = Example(
                read(key), bool(row.human), str(row.speaker), row.source or _UNNAMED, row.ratings
            )
        except Invalid as error:
            warn(f"{label(key)} is left out. {error.message}")
        else:
            examples.setdefault(challenge_of(example.exhibit), {})[key] = example
    if not examples:
        raise Invalid("None of the table's files could be read. Each id is a path under --files.")
    samples = {}
    for challenge, by_key in examples.items():
        sample = encoders.sample_of([*by_key.values()], encoder)
        for key in np.array([*by_key])[~sample.is_judged]:
            warn(f"{label(key)} is left out. B says too little in it, or it is not English.")
        samples[challenge] = sample.only(sample.is_judged)
    return samples


def train(
    samples: Mapping[str, Sample],
    encoder: str,
    out: Path,
    *,
    by_source: bool,
    columns: list[str] | None = None,
) -> dict[str, Result]:
    """The weights are fitted on everything. The outcomes are from folds that split no speaker."""
    # The paper's verdict takes weights of either sign. A judge that explains itself must not.
    is_monotone = encoder != PRECOMPUTED
    results = {name: _result(sample, by_source, is_monotone) for name, sample in samples.items()}
    card = {
        "encoder": encoder,
        "columns": columns,
        "is_monotone": is_monotone,
        "corpora": sorted({source for sample in samples.values() for source in sample.sources.tolist()}),
        "agreements": {name: result.trained.agreements for name, result in results.items()},
    }
    model.save(out, {name: result.trained.model for name, result in results.items()}, card)
    return results


def _labelled(table: Table) -> dict[str, Rated]:
    for row in table.rows.values():
        if row.human is None:
            raise Invalid(f"{row.place} has no `label`. Training needs human or machine for each id.")
        if row.speaker is None:
            raise Invalid(
                f"{row.place} has no `speaker`. Scores are honest only if no speaker is on both sides of a"
                " split. If every id is another speaker, copy the ids into that column."
            )
    return table.rows


def _result(sample: Sample, by_source: bool, is_monotone: bool) -> Result:
    groups, noun = (sample.sources, "sources") if by_source else (sample.speakers, "speakers")
    for kind, rows in (("people", sample.human), ("machines", ~sample.human)):
        if (count := len(set(groups[rows]))) < _FEWEST_SPEAKERS:
            raise Invalid(f"Training needs {kind} from {_FEWEST_SPEAKERS} {noun} or more, and has {count}.")
    trained = fitting.trained(sample, folds(groups, _FOLDS), is_monotone=is_monotone)
    if not trained.model.sources:
        raise Invalid(
            f"No trait could be learnt. One needs ratings of {rating_fit.FEWEST_RATED} ids, which the"
            f" features predict for speakers left out with a correlation of {rating_fit.LEAST_AGREEMENT}."
        )
    return Result(trained, sample.outcomes(trained.held_out_log_odds))
