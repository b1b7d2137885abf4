import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.eliza import Eliza
from agents.eliza.script import load_script
from tests.agents.chats import chat
from turinggame.core.screening import screen


@pytest.mark.parametrize(
    ("message", "echo"),
    [
        ("I need my old guitar", ("your old guitar", "what's stopping you")),
        ("i love your accent", ("my accent", "since when")),
        ("My name is Ada.", ("ada",)),
    ],
)
def test_it_turns_the_partners_words_around(message, echo):
    for seed in range(10):
        reply = Eliza().answer(chat(message, seed=seed))
        assert any(words in reply for words in echo), reply


async def test_it_opens_and_follows_up():
    lines = load_script().lines
    assert await Eliza().reply(chat()) in lines["openings"]
    assert await Eliza().reply(chat("hi", "> hey")) in lines["follow_ups"]


def test_its_facts_hold_for_a_round_and_differ_between_rounds():
    def age(*lines, seed):
        return "".join(filter(str.isdigit, Eliza().answer(chat(*lines, seed=seed))))

    ages = [age("how old are you?", seed=seed) for seed in range(10)]
    assert ages == [age("hi", "> hey", "whats ur age", seed=seed) for seed in range(10)]
    assert len(set(ages)) > 3


def test_it_does_not_repeat_itself():
    lines = []
    for _ in range(12):
        lines += ["hm", f"> {Eliza().answer(chat(*lines, 'hm'))}"]
    assert len(set(lines[1::2])) == 12


def test_every_fixed_line_passes_the_screening():
    for lines in load_script().lines.values():
        assert [screen(line) for line in lines] == lines


WORDS = st.sampled_from(["i", "you", "my", "am", "are", "like", "{name}", "{9}", "?", "bot", "x" * 200])


@given(st.lists(st.lists(WORDS | st.text(max_size=4)).map(" ".join), max_size=4), st.integers())
def test_it_answers_anything_in_one_message(lines, seed):
    assert 0 < len(Eliza().answer(chat(*lines, seed=seed))) <= 300
