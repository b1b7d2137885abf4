"""The adapter against the real llama.cpp server that `turinggame models serve` runs."""

import signal
import socket
import sys

import httpx
import pytest

from agents.adapters.chat import ChatWitness
from agents.adapters.endpoint import Endpoint
from agents.witness import WitnessError
from tests.agents.chats import chat
from tests.support.models import llama_server
from turinggame.cli import main

KEY = "local-secret-123"


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    with llama_server(tmp_path_factory.mktemp("llama"), KEY) as server:
        yield server


def witness(url, key=KEY, instructions="You are {name}. Be brief.", reach="private"):
    endpoint = Endpoint(url, "any", key, 120, reach=reach)
    return ChatWitness(endpoint, instructions, {"max_tokens": 12, "temperature": 0})


@pytest.mark.parametrize("path", ["/v1", ""])
async def test_it_replies_with_or_without_v1(llama, path):
    agent, conversation = witness(llama.url.replace("/v1", path)), chat("hi", "how are you?")
    answer = await agent.answer(conversation)
    assert answer.tokens > 12
    assert answer.text.strip().startswith(agent.cleaned(answer, conversation))


@pytest.mark.parametrize(
    ("change", "settings", "cause"),
    [
        (("/v1", "/api"), {}, "usually ends in /v1"),
        (("http:", "https:"), {}, "Try http://"),
        (("", ""), {"key": "wrong-key"}, "refused the key"),
        (("", ""), {"key": ""}, "wants a key"),
        (("", ""), {"reach": "global"}, "TURINGGAME_ALLOW_PRIVATE_ENDPOINTS=1"),
    ],
)
async def test_an_owners_mistake_is_named(llama, change, settings, cause):
    with pytest.raises(WitnessError, match=cause):
        await witness(llama.url.replace(*change), **settings).reply(chat("hi"))


async def test_a_prompt_too_long_for_the_context_is_named(llama):
    with pytest.raises(WitnessError, match="too long for the model's context") as caught:
        await witness(llama.url, instructions="1 " * 2000).reply(chat("hi", "> hey", "ok"))
    assert "context" in caught.value.server_said


async def test_a_chat_too_long_for_the_context_loses_its_start(llama):
    answer = await witness(llama.url).answer(chat(*["1" * 290] * 13, "> hm", "how are you?"))
    assert answer.text.strip()
    assert answer.tokens < 1500


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_it_needs_no_key_and_ends_on_ctrl_c(tmp_path):
    with llama_server(tmp_path) as server:
        assert server.url.startswith("http://127.0.0.1:")
        listed = httpx.get(f"{server.url}/models", trust_env=False).json()["data"]
        assert [model["id"] for model in listed] == [server.model] == ["smollm2-135m"]
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == -signal.SIGINT


def test_a_taken_port_or_a_missing_model_gets_one_line(store, monkeypatch, capsys):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")
    monkeypatch.setenv("TURINGGAME_OFFLINE", "1")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["models", "serve", "--port", str(taken.getsockname()[1])]) == 2
    assert main(["models", "serve", "--port", "0"]) == 2
    port, missing = capsys.readouterr().err.splitlines()
    assert "already in use" in port
    assert "SmolLM2 360M" in missing
    assert "TURINGGAME_OFFLINE" in missing
