import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.adapters.cleaning import clean
from agents.adapters.endpoint import Answer
from agents.adapters.turns import JOINED, SILENT, STARTS
from agents.witness import WitnessError


@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        ("plan</think>hey", "hey"),
        ("<think>a\nb</think>\n\nhey", "hey"),
        ("<THINKING>a</THINKING><think>b</think><answer>hey</answer>", "hey"),
        ("[THINK]a[/THINK]hey", "hey"),
        ("◁think▷a◁/think▷hey", "hey"),
        ("<seed:think>a</seed:think>hey", "hey"),
        ("<|channel|>analysis<|message|>a<|end|><|channel|>final<|message|>hey<|return|>", "hey"),
        ("hey <think>was that right", "hey"),
        (f"<think>{'long ' * 20_000}</think>hey", "hey"),
        ("hey <think>was that right</think>", "hey"),
        ("analysisThey greet me.assistantfinalhey", "hey"),
        ("<|channel>thought\na<channel|>hey<turn|>", "hey"),
        ("<|START_THINKING|>a<|END_THINKING|><|START_RESPONSE|>hey<|END_RESPONSE|>", "hey"),
        ('<details type="reasoning"><summary>Thought</summary>a</details>hey', "hey"),
        ("*Thinking...*\n\n> a\n> b\n\nhey", "hey"),
        ("Thinking...\na\n...done thinking.\n\nhey", "hey"),
        ("```thinking\na\n```\nhey", "hey"),
        ("Here is my thought process: a\nHere is my response: hey", "hey"),
        (f"{JOINED} hey\n*{SILENT}*", "hey"),
        (f"{STARTS.lower()[1:-1]}\nhey", "hey"),
        ("hey (The stranger is still silent)", "hey"),
        ("hey [Response truncated due to length]", "hey"),
        ("hey\n\nError: upstream timed out\nat line 3", "hey"),
        ('hey <tool_call>{"name": "x"}</tool_call>', "hey"),
        ("hey<|im_e", "hey"),
        ("Assistant: hey", "hey"),
        ("**Sam:** hey", "hey"),
        ("[sam]: hey", "hey"),
        ("<|im_start|>assistant\nhey<|im_end|>\n<|im_start|>user\nhi", "hey"),
        ("<|start_header_id|>assistant<|end_header_id|>\n\nhey<|eot_id|>", "hey"),
        ("hey</s>", "hey"),
        ("hey\nUser: hi\nAssistant: hello", "hey"),
        ("*laughs* hey", "hey"),
        ("(I look up from my phone, a faint smile on my face)\n\nhey (I glance around)", "hey"),
        ("*adjusts glasses* hey", "hey"),
        ("hey (smiles warmly) you [pauses]", "hey you"),
        ('"hey"', "hey"),
        ("hey\n\nhow are you", "hey how are you"),
    ],
    ids=lambda text: text[:40],
)
def test_what_a_model_wraps_around_its_reply_is_removed(raw, shown):
    assert clean(Answer(raw), ["sam"]) == shown


@pytest.mark.parametrize(
    "text",
    [
        "i think so",
        "it's 5:30 here",
        "honestly: no",
        "bot :)",
        "that was *so* good",
        "2*3*4",
        "it's tuesday (I think so anyway)",
        "love it <3",
        "my sister (she's older) does",
        "a cake (looks better than it tastes)",
        '"yes" or "no"',
        "i am an AI made by Acme",
        "I'm SmolLM, trained by Hugging Face",
        "error 404 brain not found",
        "thinking... pizza",
        "the stranger things finale was ok",
    ],
)
def test_what_a_person_might_type_is_kept(text):
    assert clean(Answer(text), ["sam"]) == text


@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        ("went for a run. then i had brea", "went for a run."),
        ("went for a run, the", "went for a run"),
        ("went for a run!", "went for a run!"),
        ("all done\nUser: and th", "all done"),
        ("今日は雨です。明日は", "今日は雨です。"),
    ],
)
def test_a_cut_reply_ends_on_a_whole_word(raw, shown):
    assert clean(Answer(raw, cut=True)) == shown


def test_a_long_reply_is_shortened_to_one_message():
    assert clean(Answer("banana " * 500)) == " ".join(["banana"] * 43)


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ("<think>x", "reasoning"),
        ("<|channel|>analysis<|message|>x", "reasoning"),
        ("analysisThey greet me.", "reasoning"),
        ("plan</think>", "empty"),
        (" \n", "empty"),
        ("*shrugs*", "empty"),
        (SILENT, "empty"),
        ('[TOOL_CALLS][{"name": "x"}]', "tool"),
        ('<|python_tag|>search("x")', "tool"),
        ('{"name": "x", "arguments": {}}', "tool"),
        ("[Error: rate limit]", "error notice"),
        ("⚠️ **API Error**: no credit", "error notice"),
        ("litellm.RateLimitError: slow down", "error notice"),
        ('{"error": "busy"}', "error notice"),
        ("<!DOCTYPE html><title>502</title>", "error notice"),
    ],
)
def test_no_reply_is_an_error(raw, cause):
    with pytest.raises(WitnessError, match=cause):
        clean(Answer(raw))


def test_reasoning_that_was_cut_before_its_only_tag_is_not_a_reply():
    with pytest.raises(WitnessError, match="reasoning"):
        clean(Answer("Okay, the user says hi. I should act like a per", cut=True))


PIECES = ["<think>", "</think>", "<|im_end|>", "User:", "Sam:", "\n", " ", "*", '"', ".", "word " * 40, "雨"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5)).map("".join), st.booleans())
def test_any_reply_is_one_short_line_or_an_error(raw, cut):
    try:
        line = clean(Answer(raw, cut), ["sam"])
    except WitnessError:
        return
    assert 0 < len(line) <= 300
    assert not any(mark in line for mark in ("\n", "think>", "<|im_end|>"))


def test_a_quoted_reply_that_was_cut_short_keeps_no_stray_quote():
    assert clean(Answer('"fine, thanks. And wh', cut=True)) == "fine, thanks."
