"""Made-up judges and finished rounds, with no server."""

from agents.models import AgentVersion
from games.bench import roster
from games.live import log, records
from games.live.models import Clip, Match, Round, Seat
from games.rules.events import Captioned, Finished, Said, Spoke, Started
from judges.protocol import Opinion
from tests.support.audio import speech
from tests.support.endpoints import chat_answer
from turinggame.accounts.services import create_guest
from turinggame.core import clock
from turinggame.core.audio import pipeline

SAYS_MACHINE = chat_answer('{"verdict": "machine", "confidence": 80, "reason": "Too tidy."}')


class StandIn:
    protocol, version, about = 1, "3", "It says what it is told to."

    def __init__(self, slug="stand-in", takes=("conversation",), corpora=()):
        self.slug, self.name, self.takes = slug, slug.capitalize(), takes
        self.card = {"corpora": list(corpora)}
        self.seen, self.answer = [], Opinion(0.25, 'They said "hello".')

    def judge(self, exhibit):
        self.seen.append(exhibit)
        answer = self.answer(exhibit) if callable(self.answer) else self.answer
        if isinstance(answer, Exception):
            raise answer
        return answer


def judges_taking(challenge):
    return [seated.at_work()[0] for seated in roster.everyone() if seated.sits_for(challenge)]


def eliza():
    return AgentVersion.objects.get(agent__slug="eliza")


def finished_round(medium="text", rounds_open=1, user=None, **fields):
    """The seats of a person, who says "hello", and of ELIZA."""
    now = clock.utcnow()
    match = Match.objects.create(rounds_open=rounds_open, created_at=now)
    fields = {"kind": "public", "format": "two_party", "medium": medium, **fields}
    round = Round.objects.create(match=match, seed=1, started_at=now, **fields)
    seats = [
        Seat.objects.create(round=round, number=0, user=user or create_guest("here")),
        Seat.objects.create(round=round, number=1, agent=eliza()),
    ]
    at = clock.now()
    events = [Started(at, at + 120, at + 180, 0)]
    for seat, words in zip(seats, ("hello", "How do you do."), strict=True):
        events += _spoken(seat, words) if medium == "voice" else [Said(at, seat.number, words)]
    events.append(Finished(at))
    log.insert([log.row_of(round.pk, seq, event) for seq, event in enumerate(events, 1)])
    records.write(log.load(round.pk)[0], events[-1:])
    return seats


def _spoken(seat, words):
    sound = pipeline.prepare(speech(1 + seat.number), 1)
    clip = Clip.objects.create(seat=seat, seconds=sound.seconds, created_at=clock.utcnow(), mp3=sound.mp3)
    return [
        Spoke(clock.now(), seat.number, clip.pk, clip.seconds),
        Captioned(clock.now(), seat.number, clip.pk, words),
    ]
