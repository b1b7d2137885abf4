"""The swap test for voice: the agent plays first, and a person then sends its sounds at its times.

The person holds each turn open from the end of their last, so a `speak` that showed would be caught too.
"""

import pytest

from agents.witness import WitnessError
from games.live import matchmaking
from judges import bench
from tests.games.judging import making
from tests.games.live.test_swap import SECONDS, Judge, finish
from tests.support.audio import speech
from tests.support.players import strangers

STEP = 6
QUESTIONS = {6: speech(2, seed=1), 36: speech(5, seed=2), 42: speech(1, seed=3), 96: speech(4, seed=4)}
HEY = speech(1.2, seed=5)
FAULTS = {
    "works": [],
    "hangs": [HEY, HEY, *[None] * 9],
    "fails": [HEY, HEY, *[WitnessError("The endpoint answered 400."), bytes(48_000)] * 9],
    "never speaks": [KeyError("audio")] * 9,
}


@pytest.fixture(autouse=True)
def _a_judge_that_hears(monkeypatch):
    judges = [making.StandIn(takes=("speech",))]
    monkeypatch.setattr(bench, "installed", lambda: judges)


class Listener(Judge):
    def play(self, witness, stand_in=None):
        """Notes, for each of that witness's turns, its step and whether it came first in that step."""
        self.turns = []
        for second in range(STEP, SECONDS + 1, STEP):
            known = len(self.chair.events)
            if stand_in:
                stand_in.step(second)
            else:
                self.site.wait(STEP)
            self.chair.flush()
            news = self.chair.events[known:]
            self.turns += [(second, frame is news[0]) for frame in news if frame.get("from") == witness]
            if second in QUESTIONS:
                self.chair.say_aloud(QUESTIONS[second], id=f"q{second}")
                self.chair.flush()
            if second % 63 < STEP:
                self.look_around()
        self.me.flush()
        return self

    def look_around(self):
        self.also_reads = ["voice", "clips", "practice?medium=voice", "leaderboard?medium=voice"]
        super().look_around()

    def everything(self):
        """With the answer for every number that could name a clip, whole and in part."""
        sounds = []
        for seq in range(1, len(self.chair.events) + 2):
            for headers in ({}, {"Range": "bytes=0-1"}):
                self.answers.append(
                    self.player.http.get(f"rounds/{self.chair.round_id}/audio/{seq}", headers=headers)
                )
                sounds.append(self.answers[-1].content)
        assert [a.status_code for a in self.answers].count(206) == len(QUESTIONS) + len(self.turns)
        return [*super().everything(), *sounds]


class StandIn:
    def __init__(self, site, chair, turns, sounds, then):
        self.site, self.chair, self.then = site, chair, then
        self.turns, self.sounds = list(turns), list(sounds)
        self._open_next()

    def step(self, second):
        due = self.turns and self.turns[0][0] == second
        if due and self.turns[0][1]:
            # Before anything else that falls due in this step.
            self.site.call(lambda: setattr(self.site.clock, "time", self.site.clock.time + STEP))
            self._end_turn()
            self.site.call(lambda: self.site.clock.jump(0))
            return
        self.site.wait(STEP)
        if due:
            self._end_turn()

    def _end_turn(self):
        self.chair.do("speak_end", id=len(self.turns))
        del self.turns[0]
        self._open_next()
        self.site.call(lambda: None)

    def _open_next(self):
        self.chair.send(type="speak", id=len(self.turns))
        self.chair.stream(self.sounds.pop(0) if self.turns else HEY)
        self.chair.flush()
        if not self.turns:
            self.then(self.chair)


STOPS = {
    "never ends a turn": lambda chair: None,
    "drops mid-turn": lambda chair: chair.close(),
    "leaves": lambda chair: chair.do("leave"),
    "judges": lambda chair: chair.judge(human=True),
}


def run_out(site, judge):
    judge.me.close()
    finish(site, judge.chair)


def sounds_released(puppet, judge, witness):
    """A reply that the agent thought better of was never heard. Each line has a length of its own."""
    lengths = [frame["seconds"] for frame in judge.chair.events if frame.get("from") == witness]
    return [min(puppet.said, key=lambda pcm: abs(len(pcm) / 48_000 - seconds)) for seconds in lengths]


def lines_of(agent):
    return list(FAULTS[agent]) or [speech(1 + number, seed=number) for number in range(9)]


@pytest.mark.parametrize(
    ("agent", "person", "seed"),
    [
        ("works", "judges", 1),
        ("hangs", "drops mid-turn", 5),
        ("never speaks", "never ends a turn", 7),
    ],
)
def test_two_party(site, ann, ben, voice, captions, toss, agent, person, seed):
    voice.puppet.lines = lines_of(agent)
    toss(to_people=False, seed=seed)
    chair, twin = strangers(ann, ben, medium="voice")
    twin.do("leave")
    with_agent = Listener(site, chair).play("partner")
    seen, sounds = with_agent.everything(), sounds_released(voice.puppet, with_agent, "partner")
    assert bool(sounds) == (agent != "never speaks")
    assert "caption" in [frame["type"] for frame in chair.events]
    assert chair.judge(human=True)["truth"] == {"partner": "machine"}
    run_out(site, with_agent)

    toss(to_people=True, seed=seed)
    chair, partner = strangers(ann, ben, medium="voice")
    stand_in = StandIn(site, partner, with_agent.turns, sounds, STOPS[person])

    assert Listener(site, chair).play("partner", stand_in).everything() == seen
    assert chair.judge(human=True)["truth"] == {"partner": "human"}


@pytest.mark.parametrize(("agent", "person"), [("works", "drops mid-turn"), ("fails", "leaves")])
def test_three_party(site, ann, ben, voice, captions, toss, monkeypatch, agent, person):
    """A is the agent and then a person. B is a person and then an agent, and says nothing either time."""

    def seat(order):
        def seating(people, agent):
            judge, witness = sorted(people, key=lambda ticket: ticket.user_id)
            return [judge, *order(witness, agent)]

        monkeypatch.setattr(matchmaking, "_judge_and_witnesses", seating)
        toss(to_people=True)
        return strangers(ann, ben, "three_party", medium="voice")

    voice.puppet.lines = lines_of(agent)
    chair, _ = seat(lambda witness, agent: [agent, witness])
    with_agent = Listener(site, chair).play("A")
    seen, sounds = with_agent.everything(), sounds_released(voice.puppet, with_agent, "A")
    assert sounds
    run_out(site, with_agent)

    voice.puppet.lines = lines_of("never speaks")
    chair, witness = seat(lambda witness, agent: [witness, agent])
    stand_in = StandIn(site, witness, with_agent.turns, sounds, STOPS[person])

    assert Listener(site, chair).play("A", stand_in).everything() == seen
