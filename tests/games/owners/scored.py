"""Finished rounds with chosen trait scores, for a test's own database."""

from games.live import log
from games.live.models import AiVerdict, Match, Round, Seat
from games.rules.events import Said
from judges.explanations import explanation_of
from judges.protocol import Highlight, Opinion, TraitScore
from turinggame.accounts.models import User
from turinggame.core import clock

# Log odds for each point of a score.
WEIGHTS = {"fillers": 0.1, "sycophancy": 1.0, "memory": 0.5, "logic": 0.4}


def scored(who, judge=("traits", "v1"), text="I am glad to help", weights=WEIGHTS, round=None, **scores):
    """`who` is an agent's version or a user. Each trait marks the third word of their one message."""
    now = clock.utcnow()
    terms = {"format": "two_party", "kind": "public", "is_harvested": True, "rounds_open": 0, **(round or {})}
    match = Match.objects.create(rounds_open=terms.pop("rounds_open"), created_at=now)
    played = Round.objects.create(match=match, seed=1, started_at=now, finished_at=now, **terms)
    Seat.objects.create(round=played, number=0, closed_at=now)
    sitter = {"user" if isinstance(who, User) else "agent": who}
    seat = Seat.objects.create(round=played, number=1, closed_at=now, **sitter)
    said = [
        Said(at=1.0, seat=0, command="a", words="a partner's secret"),
        Said(at=2.0, seat=1, command="b", words=text),
    ]
    log.insert([log.row_of(played.pk, seq, event) for seq, event in enumerate(said, 1)])
    traits = tuple(
        TraitScore(key, score, "model", weights.get(key, 0) * (score - 3)) for key, score in scores.items()
    )
    highlights = tuple(Highlight(0, 5, 9, score - 3.01, key) for key, score in scores.items())
    AiVerdict.objects.create(
        witness=seat,
        judge=judge[0],
        judge_name=judge[0].title(),
        judge_version=judge[1],
        state="given",
        p_human=0.4,
        explanation=explanation_of(Opinion(0.4, "", traits, highlights)),
        queue_at=now,
    )
    return seat
