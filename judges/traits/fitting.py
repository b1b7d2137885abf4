"""Trains both layers, and scores and calibrates them on rows that were left out."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from judges.traits import rating_fit, verdict_fit
from judges.traits.model import Model
from judges.traits.ordinal import Floats, Mask
from judges.traits.sample import Sample


@dataclass(frozen=True)
class Trained:
    model: Model
    agreements: rating_fit.Agreements
    # For each row, from weights that saw neither it nor its speaker. NaN where there were none.
    held_out_log_odds: Floats


def trained(sample: Sample, left_out: Iterable[Mask], *, is_monotone: bool) -> Trained:
    parts = list(left_out)
    log_odds = np.full(len(sample), np.nan)
    for rows in parts:
        rest = sample.only(sample.apart_from(rows))
        if rest.has_both_kinds and (model := _both_layers(rest, is_monotone)[0]).sources:
            log_odds[rows] = model.read(sample.features[rows], sample.is_ratable[rows]).log_odds
    calibrated = log_odds.copy()
    for rows in parts:
        calibrated[rows] *= _temper(sample, log_odds, ~rows)
    model, agreements = _both_layers(sample.only(sample.may_be_fitted), is_monotone)
    factor = _temper(sample, log_odds, np.ones(len(sample), bool))
    return Trained(verdict_fit.tempered(model, factor), agreements, calibrated)


def _both_layers(sample: Sample, is_monotone: bool) -> tuple[Model, rating_fit.Agreements]:
    model, agreements = rating_fit.taught(rating_fit.blank(sample), sample)
    return verdict_fit.fitted(model, sample, is_monotone=is_monotone), agreements


def _temper(sample: Sample, log_odds: Floats, rows: Mask) -> float:
    rows = rows & sample.may_be_fitted & np.isfinite(log_odds)
    scored = sample.only(rows)
    return verdict_fit.temper(log_odds[rows], scored.human, scored.shares()) if scored.has_both_kinds else 1
