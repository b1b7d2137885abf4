import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.db import connection

from agents import roster
from agents.local import builtin
from agents.local.recipe import load_recipe
from agents.models import AgentVersion
from agents.witness import WitnessError
from tests.agents.chats import chat
from tests.support.site import site_env
from turinggame.core.models.catalogue import LARGE, LIGHT
from turinggame.core.models.store import Status
from turinggame.core.openers import OPENERS

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("store")]


def publish(store, state, **fields):
    store.publish(Status(LIGHT.slug, LIGHT.revision, state, **fields))


def reply_of(version_id):
    return asyncio.run(roster.witness_for(version_id).reply(chat("how old are you?")))


def test_eliza_plays_alone_offline(monkeypatch, settings):
    monkeypatch.setenv("TURINGGAME_OFFLINE", "1")
    settings.RATE_FACTOR = 3
    [eliza] = roster.lineup()
    assert (eliza.slug, eliza.name, eliza.state, eliza.places) == ("eliza", "ELIZA", "ready", 600)
    assert any(map(str.isdigit, reply_of(eliza.version_id)))
    assert "TURINGGAME_OFFLINE" in roster.describe_builtins()[1]


def test_a_built_in_agent_sometimes_starts_with_a_suggestion():
    eliza = roster.witness_for(roster.lineup()[-1].version_id)

    async def suggestions(*lines):
        return sum([await eliza.reply(chat(*lines, seed=seed)) in OPENERS for seed in range(120)])

    assert 25 < asyncio.run(suggestions()) < 55
    assert 10 < asyncio.run(suggestions("hey")) < 30
    assert asyncio.run(suggestions("your age?")) == asyncio.run(suggestions("hey", "> hi", "ok")) == 0


def test_start_up_states_the_size_and_recommends_the_larger_model(store):
    _, download, advice = roster.describe_builtins()
    assert "726 MB" in download
    assert "3.4 GB" in advice
    assert advice.endswith("turinggame models use large")
    store.choose(LARGE)
    assert len(roster.describe_builtins()) == 2


def test_a_damaged_choice_is_reported_and_eliza_plays_on(store):
    store.choose(None)
    (store.folder / "choice.json").write_text("{")
    assert [standing.slug for standing in roster.lineup()] == ["eliza"]
    assert "Choose again" in roster.describe_builtins()[1]


def test_the_local_model_comes_first_with_its_state(store):
    roster.sync_builtins()
    assert store.warm_prompt() == load_recipe().preamble
    assert [(s.slug, s.state) for s in roster.lineup()] == [(LIGHT.slug, "loading"), ("eliza", "ready")]
    publish(store, "loading", detail="Downloading.", progress=0.25)
    local = roster.lineup()[0]
    assert (local.detail, local.progress, local.places) == ("Downloading.", 0.25, 0)
    publish(store, "ready", places=5)
    local, eliza = roster.lineup()
    assert (local.state, local.places) == ("ready", 5)
    assert local.weight > eliza.weight


def test_the_lineup_takes_one_query(django_assert_num_queries):
    roster.sync_builtins()
    with django_assert_num_queries(1):
        roster.lineup()


def test_a_changed_prompt_is_a_new_version_and_going_back_is_not(monkeypatch):
    first = roster.lineup()[0].version_id
    with monkeypatch.context() as patch:
        patch.setattr(builtin, "load_recipe", lambda: replace(load_recipe(), digest="other"))
        roster.sync_builtins()
        assert str(AgentVersion.objects.get(pk=roster.lineup()[0].version_id)) == "SmolLM2 360M v2"
    roster.sync_builtins()
    assert roster.lineup()[0].version_id == first
    assert AgentVersion.objects.count() == 3


@pytest.mark.django_db(transaction=True)
def test_servers_that_start_together_make_each_version_once():
    def start(_):
        try:
            roster.sync_builtins()
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(start, range(6)))
    assert AgentVersion.objects.count() == 2


def test_a_change_of_model_is_followed_and_the_old_one_falls_silent(store, server):
    light = roster.lineup()[0].version_id
    in_play = roster.witness_for(light)
    store.choose(LARGE)
    assert roster.lineup()[0].slug == LARGE.slug
    witnesses = [in_play, roster.witness_for(light)]
    for witness in witnesses:
        with pytest.raises(WitnessError, match="SmolLM2 360M no longer plays"):
            asyncio.run(witness.reply(chat("how are you?")))
    store.choose(LIGHT)
    publish(store, "ready", url=server.url)
    server.always((200, {"choices": [{"text": " dogs"}]}))
    assert [asyncio.run(witness.reply(chat("cats or dogs?"))) for witness in witnesses] == ["dogs", "dogs"]


def test_a_failed_model_says_why(store):
    publish(store, "failed", detail="It has stopped.")
    with pytest.raises(WitnessError, match="It has stopped"):
        reply_of(roster.lineup()[0].version_id)


def test_a_resumed_round_waits_for_the_model_to_start(store, server):
    server.always((200, {"choices": [{"text": " dogs"}]}))
    witness = roster.witness_for(roster.lineup()[0].version_id)

    async def resume():
        reply = asyncio.create_task(witness.reply(chat("cats or dogs?")))
        await asyncio.sleep(0.05)
        publish(store, "ready", url=server.url, key="new")
        return await reply

    assert asyncio.run(resume()) == "dogs"
    assert server.requests[0].headers["authorization"] == "Bearer new"


def test_the_real_model_is_ready_and_replies(real_model, monkeypatch):
    monkeypatch.setenv("TURINGGAME_HOME", str(real_model[0]))
    local = roster.lineup()[0]
    assert (local.name, local.state) == ("SmolLM2 135M", "ready")
    assert local.places >= 2
    assert any(map(str.isdigit, reply_of(local.version_id)))


def test_an_idle_server_loads_no_heavy_library(tmp_path):
    script = """
import sys, django
django.setup()
from django.core.management import call_command
call_command("migrate", "agents", verbosity=0)
from agents import roster
import turinggame.core.models.supervisor
roster.sync_builtins(), roster.describe_builtins(), roster.witness_for(roster.lineup()[-1].version_id)
print(len(roster.lineup()), {"openai", "xllamacpp", "gguf", "huggingface_hub"} & set(sys.modules))
"""
    extra = {"DJANGO_SETTINGS_MODULE": "turinggame.settings", "OPENAI_API_KEY": "k", "TURINGGAME_OFFLINE": 0}
    done = subprocess.run(
        [sys.executable, "-c", script], env=site_env(tmp_path, **extra), capture_output=True
    )
    assert done.stdout.decode().strip() == "3 set()", done.stderr.decode()
