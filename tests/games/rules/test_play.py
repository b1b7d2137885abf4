import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.rules.commands import GiveVerdict, Leave, ReportFailure, Say, Tick
from games.rules.events import Finished, Started
from games.rules.formats import THREE_PARTY, TWO_PARTY
from games.rules.play import decide, next_deadline
from games.rules.projection import View, project, transcript_of
from games.rules.state import Setup, State, apply, replay
from turinggame.core.errors import GameError
from turinggame.core.transcript import Message

PEOPLE = Setup(TWO_PARTY, (None, None))
WITH_AGENT = Setup(TWO_PARTY, (None, "Bot"))
THREE = Setup(THREE_PARTY, (None, "Bot", None))


class Game:
    def __init__(self, setup):
        self.setup = setup
        self.events = [Started(0, ends_at=120, verdicts_until=180, opener=0)]
        self.state = replay(setup, self.events)

    def do(self, *commands, at=1):
        for command in commands:
            for event in decide(self.state, command, at):
                self.state = apply(self.state, event)
                self.events.append(event)
        return self

    def refusal(self, command, at=1):
        with pytest.raises(GameError) as refused:
            decide(self.state, command, at)
        return refused.value.code

    def frames(self, seat):
        return project(self.setup, seat, self.events)

    def types(self, seat):
        return [frame["type"] for frame in self.frames(seat)]


def talked(setup):
    return Game(setup).do(*(Say(seat, f"from {seat}") for seat in range(len(setup.agents))))


def test_a_verdict_opens_once_the_judge_and_each_witness_have_spoken():
    game = Game(THREE).do(Say(0, "hi"), Say(0, "anyone?"), Say(1, "yes"))
    assert game.refusal(GiveVerdict(0, 70, pick="A")) == "too_early"
    game.do(Say(2, "here"), Say(1, "still here"))
    assert game.types(0).count("verdict_open") == 1
    assert "verdict_open" not in game.types(2)


def test_at_time_talk_stops_and_a_verdict_without_an_exchange_is_unrated():
    game = Game(PEOPLE).do(Say(0, "hello?"))
    assert next_deadline(game.state) == 120
    game.do(Tick(), at=120)
    assert game.refusal(Say(0, "late"), at=120) == "time_up"
    assert next_deadline(game.state) == 180
    game.do(GiveVerdict(0, 60, human=False), at=179)
    assert game.frames(0)[-2] | {"seq": 0} == {
        "type": "revealed",
        "seq": 0,
        "truth": {"partner": "human"},
        "agent": None,
        "rated": False,
        "correct": False,
    }


@pytest.mark.parametrize("setup", [PEOPLE, WITH_AGENT, THREE])
def test_there_is_no_reveal_without_a_verdict(setup):
    game = talked(setup)
    assert game.refusal(GiveVerdict(0, 70, human=True, pick="A"), at=180) == "closed"
    game.do(Tick(), at=180)
    for seat in setup.people:
        assert "revealed" not in game.types(seat)
        assert game.frames(seat)[-1]["reason"] == "no_verdict"
    assert next_deadline(game.state) is None


@pytest.mark.parametrize("stop", [GiveVerdict(1, 70, human=True), Leave(1)])
def test_one_judge_stopping_tells_the_other_nothing(stop):
    game = talked(PEOPLE)
    before = game.frames(0)
    game.do(stop)
    assert game.frames(0) == before
    ended = game.frames(1)
    game.do(Say(0, "still there?"), GiveVerdict(0, 90, human=True))
    assert game.frames(1) == ended
    assert game.state.finished


def test_a_three_party_witness_hears_only_the_judges_words_to_them():
    game = Game(THREE).do(Say(0, "both"), Say(0, "A only", "A"), Say(0, "B only", "B"), Say(1, "I am A"))
    assert [frame["text"] for frame in game.frames(2)[1:]] == ["both", "B only"]
    assert [frame["seq"] for frame in game.frames(2)] == [1, 2, 3]
    assert transcript_of(THREE, 1, game.events).messages == (
        Message("A", "both"),
        Message("A", "A only"),
        Message("B", "I am A"),
    )


@pytest.mark.parametrize(("pick", "correct"), [("A", False), ("B", True)])
def test_a_pick_reveals_the_round_to_judge_and_witness(pick, correct):
    game = talked(THREE).do(GiveVerdict(0, 70, pick=pick))
    judge, witness = game.frames(0)[-2], game.frames(2)[-2]
    assert judge["truth"] == witness["truth"] == {"A": "machine", "B": "human"}
    assert judge["correct"] is correct
    assert "correct" not in witness
    assert game.frames(2)[-1]["reason"] == "judged"


def test_a_judge_who_leaves_ends_it_for_the_witness_but_not_the_other_way_round():
    assert talked(THREE).do(Leave(0)).frames(2)[-1]["reason"] == "judge_left"
    assert talked(THREE).do(Leave(2)).frames(0) == talked(THREE).frames(0)


@pytest.mark.parametrize(
    ("setup", "command", "code"),
    [
        (PEOPLE, Say(0, "hi", "A"), "malformed"),
        (PEOPLE, GiveVerdict(0, 70, pick="A"), "malformed"),
        (THREE, Say(0, "hi", "C"), "malformed"),
        (THREE, Say(2, "hi", "judge"), "malformed"),
        (THREE, GiveVerdict(0, 70, human=True), "malformed"),
        (THREE, GiveVerdict(2, 70, pick="A"), "not_a_judge"),
    ],
)
def test_a_command_must_fit_its_seat(setup, command, code):
    assert talked(setup).refusal(command) == code


def test_only_practice_names_the_agent_and_its_failures():
    practice = Setup(TWO_PARTY, (None, "Bot"), "practice", may_be_rated=False)
    labelled = Game(practice).do(ReportFailure(1, "agent", "It broke.")).frames(0)
    assert (labelled[0]["agent"], labelled[1]["text"]) == ("Bot", "It broke.")
    assert Game(WITH_AGENT).do(ReportFailure(1, "agent", "It broke.")).frames(0) == Game(PEOPLE).frames(0)


def commands(seats):
    seat, name = st.sampled_from(seats), st.sampled_from([None, "A", "B"])
    return st.one_of(
        st.builds(Say, seat, st.sampled_from(["a", "b"]), name),
        st.builds(Say, seat, st.just("c")),
        st.builds(GiveVerdict, seat, st.just(70), st.booleans(), name),
        st.builds(Leave, seat),
    )


def timed(seats):
    return st.lists(st.tuples(st.integers(0, 25), commands(seats)), max_size=20)


def play(setup, moves):
    """An agent only ever speaks. Where a person would have stopped, it falls silent."""
    game, now, silent = Game(setup), 0, set()
    for pause, command in moves:
        now += pause
        game.do(Tick(), at=now)
        try:
            if setup.is_human(command.seat) or (isinstance(command, Say) and command.seat not in silent):
                game.do(command, at=now)
            elif isinstance(command, Leave) or would_be_taken(game, command, now):
                silent.add(command.seat)
                game.do(ReportFailure(command.seat, "late", "gone"), at=now)
        except GameError:
            pass
    return game.do(Tick(), at=1000)


def would_be_taken(game, verdict, now):
    has_verdict = isinstance(verdict, GiveVerdict) and game.setup.format.places[verdict.seat].judges
    return has_verdict and (game.state.has_exchange(verdict.seat) or now >= 120)


def before_the_reveal(frames):
    return [frame for frame in frames if frame["type"] != "revealed"]


@given(timed([0, 1]))
def test_any_two_party_round_looks_the_same_with_a_person_or_an_agent(moves):
    assert before_the_reveal(play(PEOPLE, moves).frames(0)) == before_the_reveal(
        play(WITH_AGENT, moves).frames(0)
    )


@given(timed([0, 1, 2]))
def test_any_three_party_round_looks_the_same_with_the_witnesses_swapped(moves):
    swapped = Setup(THREE_PARTY, (None, None, "Bot"))
    assert before_the_reveal(play(THREE, moves).frames(0)) == before_the_reveal(
        play(swapped, moves).frames(0)
    )


@given(st.sampled_from([PEOPLE, WITH_AGENT, THREE]), st.data())
def test_any_round_ends_once_for_everyone_and_replays_to_the_same_frames(setup, data):
    game = play(setup, data.draw(timed(range(len(setup.agents)))))
    assert [type(event) for event in game.events].count(Finished) == 1
    assert isinstance(game.events[-1], Finished)
    assert replay(setup, game.events) == game.state != State(setup)
    for seat in setup.people:
        view = View(setup, seat)
        one_by_one = [frame for event in game.events for frame in view.see([event])]
        assert one_by_one == game.frames(seat)
        assert [frame["seq"] for frame in one_by_one] == list(range(1, len(one_by_one) + 1))
        assert game.types(seat).index("ended") == len(one_by_one) - 1
