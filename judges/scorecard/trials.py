"""What each kind of judge hands the scorecard: its verdicts on held-out exhibits."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Outcome:
    source: str
    # Intervals resample whole speakers, since one speaker's exhibits are not independent.
    speaker: str
    human: bool
    # None for an abstention.
    p_human: float | None


@dataclass(frozen=True)
class Trial:
    """One row of the scorecard. No outcome comes from weights that were fitted on its speaker."""

    # A judge's slug, or `control` for one that sees only shortcuts.
    judge: str
    challenge: str
    # What was held out, in a few words.
    setting: str
    outcomes: tuple[Outcome, ...]
    # The one trial of this judge and challenge that pages quote, until the site has verdicts of its own.
    is_headline: bool = False
    # The balanced accuracy that is aimed for, and the share of people that may be accused.
    target: float | None = None
    most_accused: float | None = None
    # What a reader must know to read it rightly.
    note: str = ""
