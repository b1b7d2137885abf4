"""Turns exhibits into features: our measures, and beside them a neural encoder's where one is chosen."""

from collections.abc import Sequence

import numpy as np

from judges.exhibits import Speech
from judges.learning import Example
from judges.protocol import NotNow
from judges.traits.measuring import IS_OF_WORDS, IS_WORDED, MEASURES, Measured, abstention, measured
from judges.traits.ordinal import Floats
from judges.traits.sample import Sample, counted
from turinggame.core.errors import SetupError
from turinggame.core.transcript import Transcript


def features(exhibits: Sequence[Measured], encoder: str, width: int = len(MEASURES)) -> Floats:
    """The measures, then the encoder's own columns. `width` is for when it has nothing to encode."""
    measures = np.array([each.measures for each in exhibits])
    if encoder == "measures":
        return measures
    vectors = [_embedded(each) if encoder == "minilm" else _heard(each, encoder) for each in exhibits]
    size = next((len(vector) for vector in vectors if vector is not None), width - len(MEASURES))
    return np.hstack([measures, [np.full(size, np.nan) if each is None else each for each in vectors]])


def sample_of(examples: Sequence[Example], encoder: str = "measures", width: int = len(MEASURES)) -> Sample:
    """All must be transcripts or speech. One that the judge would abstain on shows no trait."""
    exhibits = [measured(each.exhibit) for each in examples if isinstance(each.exhibit, Transcript | Speech)]
    values = features(exhibits, encoder, width)
    extra = values.shape[1] - len(MEASURES)
    is_of_words = [*IS_OF_WORDS, *[encoder == "minilm"] * extra]
    return Sample(
        features=values,
        names=(*MEASURES, *[encoder] * extra),
        sees=IS_WORDED[:, None] == is_of_words,
        is_ratable=np.array([each.is_ratable & (abstention(each) is None) for each in exhibits]),
        human=np.array([each.human for each in examples]),
        speakers=np.array([each.speaker for each in examples]),
        sources=np.array([each.source for each in examples]),
        may_be_fitted=np.ones(len(values), bool),
        ratings=counted(each.ratings for each in examples),
    )


def pinned(encoder: str) -> str:
    """The name for a card. It holds the voice encoder's layers, so that a later setting cannot alter them."""
    from judges.voice.encoder import Encoder

    return Encoder.chosen().name if encoder == "voice" else encoder


def _embedded(exhibit: Measured) -> Floats | None:
    from turinggame.core.models.embedding import embed

    try:
        return embed([" ".join(exhibit.words)])[0].astype(float) if exhibit.words else None
    except SetupError as error:
        raise NotNow(error.message) from error


def _heard(exhibit: Measured, layers: str) -> Floats | None:
    from judges.voice import features as voice
    from judges.voice.encoder import Encoder

    if not isinstance(exhibit.exhibit, Speech):
        return None
    vector = voice.features(exhibit.exhibit, Encoder.named(layers))
    return None if vector is None else vector.astype(float)
