import shutil
from types import SimpleNamespace

import pytest

from turinggame.core.errors import SetupError
from turinggame.core.models.catalogue import TINY, from_hub, resolve
from turinggame.core.models.download import fetch, with_filename

MODEL = from_hub("acme/chat", "a.gguf")


def fetched(store, model=MODEL):
    steps = []
    fetch(store, model, steps.append)
    return [step.fraction for step in steps]


def test_a_download_reports_its_progress_and_happens_once(hub, store):
    progress = fetched(store)
    assert (progress[0], progress[-1]) == (0, 1)
    assert progress == sorted(progress)
    assert store.path(MODEL).read_bytes() == hub.content
    assert not store.downloads(MODEL).exists()
    assert fetched(store) == []


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_a_cut_download_goes_on_from_where_it_was(hub, store, takes_ranges):
    hub.stops_at = 200_000
    with pytest.raises(SetupError, match="connection to the hub failed"):
        fetched(store)
    assert not store.has(MODEL)
    hub.stops_at, hub.takes_ranges = None, takes_ranges
    assert fetched(store)[-1] == 1
    assert hub.requests[-1].headers["range"] == "bytes=200000-"
    assert store.path(MODEL).read_bytes() == hub.content


def test_a_damaged_download_is_thrown_away(hub, store):
    hub.damages = True
    with pytest.raises(SetupError, match="damaged"):
        fetched(store)
    hub.damages = False
    assert fetched(store)[0] == 0
    assert store.path(MODEL).read_bytes() == hub.content


@pytest.mark.parametrize(
    ("answer", "cause"),
    [((404, b""), "no such model"), ((401, b""), "HF_TOKEN"), ((200, b"<html>Log in"), "not the model hub")],
)
def test_the_hubs_refusal_is_explained(hub, store, answer, cause):
    hub.always(answer)
    with pytest.raises(SetupError, match=cause):
        fetched(store)


def test_files_that_cannot_be_converted_leave_nothing_behind(hub, store):
    with pytest.raises(SetupError, match="Cannot convert"):
        fetched(store, TINY)
    assert not store.has(TINY)
    assert not store.downloads(TINY).exists()


def test_a_full_disk_is_noticed_first(hub, store, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1000))
    with pytest.raises(SetupError, match="of disk"):
        fetched(store)
    assert [request.method for request in hub.requests] == ["HEAD"]


def test_offline_nothing_is_asked_for(hub, store, monkeypatch):
    monkeypatch.setenv("TURINGGAME_OFFLINE", "1")
    with pytest.raises(SetupError, match="TURINGGAME_OFFLINE"):
        fetched(store)
    assert not hub.requests


def test_a_repository_alone_means_its_usual_quantization(hub):
    assert with_filename(resolve("acme/chat")).filename == "a.Q4_K_M.gguf"
    hub.files = ["a.gguf", "b.gguf"]
    with pytest.raises(SetupError, match="several models"):
        with_filename(resolve("acme/chat"))
    hub.files = ["model.safetensors"]
    with pytest.raises(SetupError, match=r"no \.gguf file"):
        with_filename(resolve("acme/chat"))
