"""Verdicts for a test's own database, which point at what the real exhibits hold."""

from games.judging.exhibits import of_seat, of_side
from games.live.models import Seat
from judges.explanations import explanation_of
from judges.protocol import Highlight, Opinion, TraitScore
from turinggame.core import clock
from turinggame.core.transcript import Transcript

SLUG = "pointer"
SCORES = (TraitScore("fillers", 4.256, "proxy", 0.5), TraitScore("memory"), TraitScore("logic", 2.0))


def point_at(witness, word="", seconds=(0.1, 0.5), reason="So it seems.", judge=SLUG):
    """A verdict on a seat or a side. It marks that word, or those seconds, in each of the witness's turns."""
    exhibit = of_seat(witness) if isinstance(witness, Seat) else of_side(witness)
    if isinstance(exhibit, Transcript):
        found = [(turn, text.find(word)) for turn, text in enumerate(exhibit.said_by("B"))]
        places = [(turn, at, at + len(word)) for turn, at in found if at >= 0]
    else:
        places = [(turn, *seconds) for turn, _ in enumerate(exhibit.spoken_by("B"))]
    highlights = tuple(Highlight(*place, weight=1 / (1 + place[0]), trait="fillers") for place in places)
    fields = {
        "judge_name": "Pointer",
        "state": "given",
        "p_human": 0.8,
        "reason": reason,
        "explanation": explanation_of(Opinion(0.8, reason, SCORES, highlights)),
        "queue_at": clock.utcnow(),
    }
    return witness.ai_verdicts.update_or_create(judge=judge, defaults=fields)[0]


def pointed(answer, judge=SLUG):
    return {verdict["about"]: verdict for verdict in answer["verdicts"] if verdict.get("slug") == judge}


def marked(verdict):
    return [(each["text"], each["text"][each["start"] : each["end"]]) for each in verdict["highlights"]]
