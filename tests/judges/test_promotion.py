import pytest

from judges.exhibits import Answered
from judges.learning import Example
from judges.promotion import contest, objection_to, split
from judges.protocol import Abstention, Opinion
from turinggame.core.answers import WORD, Stimulus


def examples(people=20, agents=4, each=10):
    return [
        Example(
            (human, n), human, f"{'person' if human else 'agent'} {speaker}", "people" if human else "bots"
        )
        for human, speakers in ((True, people), (False, agents))
        for speaker in range(speakers)
        for n in range(each if human else 3 * each)
    ]


class Scripted:
    """Gives `sure` to the right answer, but for the first few of each speaker's ten."""

    def __init__(self, sure, accuses=0, misses=0, passes=0):
        self.sure, self.wrong, self.passes = sure, {True: accuses, False: misses}, passes

    def judge(self, exhibit):
        human, n = exhibit
        if n % 10 < self.passes:
            return Abstention("")
        return Opinion(self.sure if human != (n % 10 < self.wrong[human]) else 1 - self.sure, "")


def speakers(side):
    return {example.speaker for example in side}


def test_no_speaker_is_on_both_sides_whatever_the_order():
    parts = split(examples())
    assert parts.lack() is None
    assert not speakers(parts.taught) & speakers(parts.held_out)
    assert len(parts.taught) + len(parts.held_out) == len(examples())
    assert speakers(split(examples()[::-1]).held_out) == speakers(parts.held_out)


def test_a_speaker_whom_the_weights_in_use_know_is_never_held_out():
    known = speakers(split(examples()).held_out)
    again = split(examples(), known)
    assert again.lack() is None and not speakers(again.held_out) & known


def test_no_stimulus_is_on_both_sides():
    answers = [
        Example(Answered(WORD, Stimulus(f"cue {n}"), "a word"), human, f"{human} {speaker}", "a pack")
        for human in (True, False)
        for speaker in range(3)
        for n in range(100)
    ]
    parts = split(answers)
    taught, held_out = (
        {each.exhibit.stimulus.key for each in side} for side in (parts.taught, parts.held_out)
    )
    assert parts.lack() is None and not taught & held_out


def test_one_agent_cannot_be_split():
    assert split(examples(agents=1)).lack() == "It needs 20 examples by machines held out, and has 0."


@pytest.mark.parametrize(
    ("new", "objection"),
    [
        (Scripted(0.85, accuses=1, misses=1), None),
        (Scripted(0.75, accuses=1, misses=4), "not clearly better"),
        (Scripted(0.75, accuses=1, misses=6), "less accurate"),
        (Scripted(0.85, accuses=2, misses=0), "accuse more people"),
        (Scripted(0.99, passes=8), "less accurate"),
    ],
)
def test_new_weights_must_do_better(new, objection):
    found = objection_to([contest(Scripted(0.75, accuses=1, misses=4), new, examples())])
    assert objection in found if objection else found is None
