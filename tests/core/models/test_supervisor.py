import subprocess
import sys
from contextlib import contextmanager

import httpx
import psutil
import pytest

from tests.support.models import install_test_model
from tests.support.site import eventually
from turinggame.core.errors import SetupError
from turinggame.core.models.catalogue import LIGHT, TINY, resolve
from turinggame.core.models.supervisor import ModelSupervisor, running_model

SERVER = """
import time
from turinggame.core.models.supervisor import ModelSupervisor
ModelSupervisor().start()
time.sleep(200)
"""


@contextmanager
def supervised():
    supervisor = ModelSupervisor()
    supervisor.start()
    try:
        yield
    finally:
        supervisor.stop()


def model_processes(store):
    found = []
    for child in psutil.Process().children(recursive=True):
        try:
            found += [child] if str(store.home) in child.cmdline() else []
        except psutil.Error:
            continue
    return found


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def when(store, model, state, other_than=None):
    def reached():
        status = store.status(model)
        return status if status and status.state == state and status != other_than else None

    return eventually(reached, 90, f"the model to be {state}")


def test_the_converted_model_writes_sense_on_loopback_and_only_for_its_key(store):
    install_test_model(store.home)
    with running_model() as status, running_model() as shared, httpx.Client(trust_env=False) as client:
        assert shared == status
        [process] = model_processes(store)
        assert {socket.laddr.ip for socket in process.net_connections()} == {"127.0.0.1"}
        url = f"{status.url}/completions"
        body = {"prompt": "Monday, Tuesday, Wednesday,", "max_tokens": 4, "temperature": 0}
        assert client.post(url, json=body).status_code == 401
        answer = client.post(url, json=body, headers={"Authorization": f"Bearer {status.key}"}, timeout=60)
        assert answer.json()["choices"][0]["text"].startswith(" Thursday, Friday")
    assert is_gone(process)
    assert store.status(TINY) is None


def test_a_crashed_model_starts_again_and_stops_when_none_is_chosen(store):
    install_test_model(store.home)
    with supervised():
        first = when(store, TINY, "ready")
        model_processes(store)[0].kill()
        assert "has stopped" in when(store, TINY, "failed").detail
        assert when(store, TINY, "ready").key != first.key
        store.choose(None)
        eventually(lambda: not model_processes(store) and store.status(TINY) is None)


def test_the_model_dies_with_a_killed_server_and_another_takes_over(store):
    install_test_model(store.home)
    server = subprocess.Popen([sys.executable, "-c", SERVER])
    try:
        first = when(store, TINY, "ready")
        with supervised():
            [process] = model_processes(store)
            server.kill()
            eventually(lambda: is_gone(process), what="the orphan to end")
            assert when(store, TINY, "ready", other_than=first).key != first.key
    finally:
        server.kill()
        server.wait()


def test_a_failed_download_is_told_and_tried_again(store, hub, capfd):
    hub.always((404, b""))
    with supervised():
        detail = when(store, LIGHT, "failed").detail
        asked = len(hub.requests)
        eventually(lambda: len(hub.requests) > asked, what="another try")
    assert detail == "SmolLM2 360M could not be downloaded. We will try again soon."
    assert "(HTTP 404). The site plays on without it" in capfd.readouterr().err


def test_a_damaged_file_is_named_to_the_operator(store, capfd):
    path = store.home / "cut.gguf"
    path.write_bytes(b"GGUF\x03\x00\x00\x00")
    store.choose(resolve(str(path)))
    with pytest.raises(SetupError, match="did not start"), running_model():
        pass
    assert f"cannot load {path}" in capfd.readouterr().err
