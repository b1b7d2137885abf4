"""Servers that differ from the usual. The errors are worded as those servers word them."""

import asyncio
import json
import logging
import threading
import traceback

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.adapters import responses
from agents.adapters.chat import ChatWitness
from agents.adapters.complaints import Complaint
from agents.adapters.endpoint import Answer, Endpoint
from agents.adapters.keys import masked
from agents.witness import WitnessError
from tests.agents.chats import chat
from tests.support.endpoints import chat_answer, event_stream, refusal
from turinggame.core.outbound.results import Response

KEY = "sk-proj-Zq81Lm0Xw7Rt55Vb2Nc9Hd4K"
SAMPLING = {"max_tokens": 16, "temperature": 0.9, "top_p": 0.8, "presence_penalty": 0.1}
HEY = chat_answer("hey")


def witness(url, key=KEY, **settings):
    return ChatWitness(Endpoint(url, "m", key, **(settings or {"reach": "private"})), "Rules.", SAMPLING)


async def failure(agent, conversation=None):
    with pytest.raises(WitnessError) as caught:
        await agent.reply(conversation or chat("hi"))
    return caught.value


def piece(finish_reason=None, **delta):
    return {"choices": [{"delta": delta, "finish_reason": finish_reason}]}


@pytest.mark.parametrize(
    "answer",
    [
        chat_answer("hey", reasoning_content="plan"),
        chat_answer("hey", reasoning="plan", reasoning_details=[{"type": "reasoning.text", "text": "plan"}]),
        chat_answer([{"type": "thinking", "thinking": [{"type": "text", "text": "plan"}]}, {"text": "hey"}]),
        chat_answer([{"type": "text", "text": "plan", "thought": True}, "h\0ey\ud83d", {"type": "image"}]),
        event_stream(": waiting", piece(reasoning="plan"), piece(content="he"), piece("stop", content="y")),
        event_stream(piece(reasoning_content="plan"), piece(content="hey"), "data: [DONE]"),
    ],
)
async def test_reasoning_is_kept_apart_in_any_shape(server, answer):
    server.always(answer)
    got = await witness(server.url).answer(chat("hi"))
    assert (got.text, got.reasoning, got.fault) == ("hey", "plan", "")


async def test_an_answer_with_no_reply_still_shows_its_reasoning_and_its_cost(server):
    server.always(chat_answer(None, "length", reasoning_content="plan"))
    agent = witness(server.url)
    answer = await agent.answer(chat("hi"))
    assert (answer.text, answer.reasoning, answer.tokens) == ("", "plan", 42)
    with pytest.raises(WitnessError, match="Raise max_tokens"):
        agent.cleaned(answer, chat("hi"))


async def test_a_model_seen_to_reason_with_no_opening_tag_is_not_shown_when_cut_short(server):
    cut = chat_answer("I should greet them. Maybe", "length")
    server.in_turn(chat_answer("plan</think>hey"), cut, chat_answer("plan</think>ok. and", "length"))
    agent = witness(server.url)
    assert await agent.reply(chat("hi")) == "hey"
    assert "reasoning" in str(await failure(agent))
    assert await agent.reply(chat("hi")) == "ok."
    server.in_turn(chat_answer("no tag this time"), chat_answer("Just walking. And you", "length"))
    assert [await agent.reply(chat("hi")) for _ in range(2)] == ["no tag this time", "Just walking."]


def in_choice(error):
    return 200, {"choices": [{"message": {"content": "so i"}, "finish_reason": "error", "error": error}]}


@pytest.mark.parametrize(
    ("answer", "cause", "said"),
    [
        (refusal(404, 'model "m" not found, try pulling it first'), "no model of that name", "try pulling"),
        ((404, {"object": "error", "message": "The model `m` does not exist."}), "no model of", "`m`"),
        (refusal(400, "m is not a valid model ID", code=400), "no model of that name", "valid model"),
        ((404, b"404 page not found"), "usually ends in /v1", None),
        ((404, {"detail": "Not Found"}), "usually ends in /v1", "Not Found"),
        ((200, {"error": "Unexpected endpoint or method."}), "usually ends in /v1", "Unexpected"),
        ((200, b"<!DOCTYPE html><p>Welcome"), "web page. The base URL usually ends in /v1", None),
        ((500, b"<html>context length</html>"), "failed (HTTP 500)", None),
        (refusal(502, "<html><body>Bad gateway</body></html>"), "failed (HTTP 502)", None),
        ((400, b"<html>The plain HTTP request was sent to HTTPS port"), "Try https://", None),
        ((400, [{"error": {"code": 400, "message": "API key not valid."}}]), "refused the key", None),
        (refusal(200, "Insufficient credits", code=402), "out of credit", "credits"),
        (refusal(200, "Provider error", code=429, metadata={"raw": "Busy"}), "too many requests", "Busy"),
        (in_choice({"code": 502, "message": "Provider disconnected"}), "HTTP 502", "disconnected"),
        (event_stream(piece(content="so"), {"error": {"message": "Overloaded"}}), "an error", "Overloaded"),
        (event_stream(piece(content="so i")), "broke off", None),
        (chat_answer("so i", "error"), "broke off", None),
        (chat_answer(None, "tool_calls", tool_calls=[{"id": "1"}]), "called a tool", None),
        (chat_answer("I plan.", "length", reasoning_content="I plan."), "on reasoning", None),
        (refusal(400, "max_tokens is too large: it supports at most 8"), "setting max_tokens", "at most 8"),
        (refusal(503, "Loading model"), "still loading", "Loading"),
    ],
)
async def test_a_failure_is_named_with_the_servers_own_words_apart(server, answer, cause, said):
    server.always(answer)
    error = await failure(witness(server.origin))
    assert cause in str(error)
    assert said in error.server_said if said else error.server_said is None
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("top_p", refusal(400, "`temperature` and `top_p` cannot both be specified for this model.")),
        ("presence_penalty", refusal(400, "Penalty is not enabled for this model")),
        ("presence_penalty", (400, {"error": "Argument not supported on this model: presencePenalty"})),
        ("top_p", (422, {"detail": [{"loc": ["body", "top_p"], "msg": "Not permitted", "input": SAMPLING}]})),
    ],
)
async def test_only_the_refused_parameter_is_left_out(server, name, answer):
    server.answer = lambda request: answer if name in request.body else HEY
    agent = witness(server.url)
    assert [await agent.reply(chat("hi")) for _ in range(2)] == ["hey", "hey"]
    assert len(server.requests) == 3
    assert set(SAMPLING) - set(server.requests[-1].body) == {name}


async def test_calls_that_are_refused_together_all_switch(server):
    together = threading.Barrier(8, timeout=30)

    def newer_model(request):
        if "max_tokens" not in request.body:
            return HEY
        together.wait()
        return refusal(400, "Unsupported parameter: 'max_tokens'")

    server.answer = newer_model
    agent = witness(server.url)
    assert await asyncio.gather(*(agent.reply(chat("hi")) for _ in range(8))) == ["hey"] * 8
    assert [request.body.get("max_completion_tokens") for request in server.requests] == [None] * 8 + [16] * 8


async def test_a_change_that_did_not_help_is_forgotten(server):
    refused = refusal(400, "Flagged input: 'max_tokens is unsupported'")
    server.in_turn(refused, refused, HEY)
    agent = witness(server.url)
    await failure(agent)
    await agent.reply(chat("hi"))
    assert server.requests[-1].body["max_tokens"] == 16


@pytest.mark.parametrize(
    "refused",
    [
        (400, {"object": "error", "message": "System role not supported", "code": 400}),
        refusal(500, "Conversation roles must alternate user/assistant/user/assistant/..."),
    ],
)
async def test_instructions_move_into_the_first_turn_where_there_is_no_system_role(server, refused):
    def strict(request):
        roles = [message["role"] for message in request.body["messages"]]
        return HEY if roles == ["user", "assistant"] * (len(roles) // 2) + ["user"] else refused

    server.answer = strict
    agent = witness(server.url)
    for conversation in (chat(), chat("hi", "hello?"), chat("> hi", "> anyone?")):
        assert await agent.reply(conversation) == "hey"
        assert agent.messages(conversation) == server.requests[-1].body["messages"]
        assert agent.messages(conversation)[0]["content"].startswith("Rules.\n")
    assert len(server.requests) == 4


async def test_a_chat_too_long_is_sent_once_more_with_less_history(server):
    long = chat(*[f"{'> ' * (number % 2)}line {number:02}" for number in range(21)])
    too_long = refusal(400, "This model's maximum context length is 64 tokens.")
    server.in_turn(too_long, HEY, too_long, too_long)
    assert await witness(server.url).reply(long) == "hey"
    sent = [message["content"] for message in server.requests[1].body["messages"]]
    assert sent == ["Rules.", *(f"line {number}" for number in range(16, 21))]
    assert "too long" in str(await failure(witness(server.url), long))
    assert len(server.requests) == 4


NOON = "Fri, 01 Jan 2027 12:00:00 GMT"


@pytest.mark.parametrize(
    ("status", "headers", "calls", "retry_after"),
    [
        (429, {"Retry-After": "0.05"}, 2, 0.05),
        (503, {"Retry-After": "Thu, 01 Jan 2015 00:00:00 GMT"}, 2, 0),
        (429, {"Retry-After": "20"}, 1, 20),
        (503, {"Retry-After": NOON.replace("12:00", "12:02"), "Date": NOON}, 1, 120),
        (429, {"Retry-After": "1e99"}, 1, 86_400),
        (429, {"Retry-After": "nan"}, 1, None),
        (429, {"Retry-After": "soon"}, 1, None),
    ],
)
async def test_a_short_wait_is_taken_once_and_a_long_one_is_passed_on(
    server, status, headers, calls, retry_after
):
    server.always((*refusal(status, "Slow down"), headers))
    error = await failure(witness(server.url))
    assert (len(server.requests), error.retry_after) == (calls, retry_after)


async def test_the_reply_comes_after_the_wait(server):
    server.in_turn((429, b"", {"Retry-After": "0.2"}), HEY)
    started = asyncio.get_running_loop().time()
    assert await witness(server.url).reply(chat("hi")) == "hey"
    assert asyncio.get_running_loop().time() - started >= 0.19


@pytest.mark.parametrize("settings", [{"reach": "private"}, {"uses_environment": True}])
@pytest.mark.parametrize(
    "answer",
    [
        refusal(401, f"Incorrect API key provided: {KEY}"),
        (*refusal(403, f"{'x' * 280} {KEY[:12]}...{KEY[-6:]} is blocked"), {"X-Echo": KEY}),
        (500, f"Bearer {KEY}".encode()),
        (307, b"", {"Location": f"/{KEY}"}),
        (200, b"", {f"bad {KEY}": KEY}),
        chat_answer(f"you sent {KEY}"),
        chat_answer(f"you sent {KEY[:-3]}", "length"),
        chat_answer("hey", reasoning=KEY),
        chat_answer("<answer>".join(KEY)),
    ],
)
async def test_an_echoed_key_comes_out_nowhere(server, answer, settings, caplog, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in (None, "openai", "httpx2", "httpcore2", "asyncio"):
        caplog.set_level(logging.DEBUG, name)
    server.always(answer)
    agent = witness(server.url, **settings)
    error = await failure(agent)
    shown = f"{traceback.format_exception(error)} {vars(error)} {caplog.text} {vars(agent._client)}"
    assert not [at for at in range(len(KEY) - 5) if KEY[at : at + 6] in shown]
    assert len(error.server_said or "") <= 300


def test_masking_keeps_the_rest_of_a_complaint():
    assert masked(f"key {KEY[:10]}...{KEY[-6:]} is over its limit", KEY) == "key ***...*** is over its limit"
    assert masked("abc is not abcd", "abc") == "*** is not abcd"


@pytest.mark.parametrize("key", ["none", "ollama"])
async def test_a_word_that_stands_in_for_a_key_may_be_said(server, key):
    server.always(chat_answer(f"{key} really"))
    assert await witness(server.url, key).reply(chat("hi")) == f"{key} really"


async def test_a_key_that_cannot_be_sent_is_named_and_makes_no_call(server):
    assert "no key has" in str(await failure(witness(server.url, "sk-…\n")))
    assert not server.requests


NAMES = st.sampled_from(
    [
        *["choices", "message", "delta", "content", "text", "type", "reasoning", "finish_reason", "usage"],
        *["total_tokens", "error", "code", "detail", "msg", "loc", "metadata", "raw"],
    ]
)
SHAPES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3) | NAMES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=10,
)


@given(st.sampled_from([200, 400, 500]), SHAPES | SHAPES.map(lambda m: {"choices": [{"message": m}]}))
def test_json_of_any_shape_is_an_answer_or_a_plain_failure(status, body):
    try:
        result = responses.read(Response(status, {}, json.dumps(body).encode()), "")
    except WitnessError:
        return
    if isinstance(result, Complaint):
        assert str(result.error(Endpoint("", "m", KEY), SAMPLING)).endswith(".")
    else:
        assert isinstance(result, Answer)
        assert result.tokens >= 0
