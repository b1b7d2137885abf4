import asyncio
import inspect

import pytest
from openai.types.shared import chat_model

from agents import hosted, roster
from agents.models import AgentVersion, DailyUsage
from agents.persona import draw_persona
from agents.witness import WitnessError
from tests.agents.chats import chat
from tests.support.endpoints import chat_answer, refusal
from turinggame.core import clock
from turinggame.core.errors import SetupError

pytestmark = pytest.mark.django_db(transaction=True)
KEY = "sk-secret-123"


@pytest.fixture(autouse=True)
def _configured(store, server, monkeypatch):
    store.choose(None)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(autouse=True)
def wait(monkeypatch):
    """Holds the clock at a noon, so that no test meets midnight, and moves it on."""
    now = [1_800_014_400.0]
    monkeypatch.setattr(clock.current, "now", lambda: now[0])
    return lambda seconds: now.insert(0, now[0] + seconds)


def standing():
    return roster.lineup()[0]


def replies(count):
    witnesses = [roster.witness_for(standing().version_id) for _ in range(count)]

    async def ask():
        return await asyncio.gather(
            *(w.reply(chat("how are you?")) for w in witnesses), return_exceptions=True
        )

    return [str(result) for result in asyncio.run(ask())]


def test_it_plays_a_persona_and_counts_its_tokens(server):
    name = draw_persona(1).name
    server.always(chat_answer(f"<think>hm</think>{name.title()}: hey"))
    assert (standing().name, standing().state) == (hosted.DEFAULT_MODEL, "ready")
    assert replies(1) == ["hey"]
    [request] = server.requests
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert f"You are {name}," in request.body["messages"][0]["content"]
    assert "{" not in request.body["messages"][0]["content"]
    assert list(DailyUsage.objects.values_list("calls", "tokens")) == [(1, 42)]


def test_the_sdk_knows_the_default_model_and_announces_no_end_to_it():
    names, _, notices = inspect.getsource(chat_model).partition("Deprecated values")
    assert f'"{hosted.DEFAULT_MODEL}"' in names
    assert f'"{hosted.DEFAULT_MODEL}"' not in notices


def test_start_up_prints_the_cap_and_nothing_keeps_the_key():
    roster.sync_builtins()
    line = roster.describe_builtins()[-1]
    assert "1,000 replies a day" in line
    assert "127.0.0.1" in line
    assert KEY not in f"{line} {list(AgentVersion.objects.values())} {hosted.hosted_builtin().endpoint}"


def test_the_cap_holds_under_a_rush_and_a_restart_until_the_next_day(server, monkeypatch, wait):
    monkeypatch.setenv("TURINGGAME_HOSTED_DAILY_CAP", "5")
    assert replies(12).count("hey") == len(server.requests) == 5
    roster.sync_builtins()
    assert standing().state == "failed"
    assert "used up" in standing().detail
    assert "used up" in replies(1)[0]
    wait(12 * 3600)
    assert standing().state == "ready"
    assert replies(1) == ["hey"]


def test_no_round_starts_on_the_last_few_replies(monkeypatch):
    monkeypatch.setenv("TURINGGAME_HOSTED_DAILY_CAP", "16")
    assert standing().places == 1
    replies(2)
    assert standing().state == "failed"
    assert replies(1) == ["hey"]


def test_a_failing_model_sits_out_and_is_tried_again(server, wait, caplog):
    server.always(refusal(401, f"Incorrect API key: {KEY}"))
    replies(2)
    assert standing().state == "ready"
    replies(1)
    assert standing().state == "failed"
    assert "refused the key" in standing().detail
    assert "refused the key" in caplog.text
    assert KEY not in caplog.text
    wait(301)
    assert standing().state == "ready"
    replies(1)
    assert standing().state == "failed"
    roster.sync_builtins()
    assert standing().state == "ready"


def test_a_model_that_hangs_until_its_calls_are_cancelled_sits_out_too(server, wait):
    server.hang()
    witness = roster.witness_for(standing().version_id)

    async def give_up():
        calls = [asyncio.create_task(witness.reply(chat("how are you?"))) for _ in range(3)]
        while len(server.requests) < 3:
            await asyncio.sleep(0.01)
        wait(15)
        for call in calls:
            call.cancel()
        await asyncio.wait(calls)

    asyncio.run(give_up())
    assert "too slow" in standing().detail


def test_another_server_is_another_version_and_another_key_is_not(server, monkeypatch):
    first = standing().version_id
    monkeypatch.setenv("OPENAI_API_KEY", "rotated")
    assert standing().version_id == first
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.origin}/v2")
    assert standing().version_id != first
    monkeypatch.setenv("TURINGGAME_HOSTED_MODEL", "Acme/Chat:7b")
    assert standing().slug == "hosted-acme-chat-7b"
    with pytest.raises(WitnessError, match="no longer plays"):
        asyncio.run(roster.witness_for(first).reply(chat("how are you?")))


@pytest.mark.parametrize(("name", "value"), [("TURINGGAME_HOSTED_DAILY_CAP", "0"), ("OPENAI_API_KEY", " ")])
def test_it_can_be_left_out(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert standing().slug == "eliza"
    assert name in roster.describe_builtins()[-1]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TURINGGAME_HOSTED_DAILY_CAP", "lots"),
        ("OPENAI_BASE_URL", "localhost/v1"),
        ("OPENAI_BASE_URL", "http://localhost:port/v1"),
        ("OPENAI_API_KEY", "sk-\N{HORIZONTAL ELLIPSIS}"),
    ],
)
def test_a_wrong_setting_is_named_at_start_up(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SetupError, match=name):
        roster.sync_builtins()


def test_it_plays_through_the_real_llama_cpp_server(real_model, monkeypatch):
    _, status = real_model
    monkeypatch.setenv("OPENAI_API_KEY", status.key)
    monkeypatch.setenv("OPENAI_BASE_URL", status.url)
    monkeypatch.setattr(hosted, "SAMPLING", {"max_tokens": 20, "temperature": 0})
    monkeypatch.setattr(hosted, "_SECONDS", 120)
    [reply] = replies(1)
    usage = DailyUsage.objects.get()
    assert (usage.calls, usage.failure) == (1, "")
    assert usage.tokens > 200
    assert 0 < len(reply) <= 300
