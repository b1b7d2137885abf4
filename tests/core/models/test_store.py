import os
import sys
import time

import pytest

from turinggame.core.errors import SetupError
from turinggame.core.models.catalogue import LARGE, LIGHT, TINY, resolve
from turinggame.core.models.store import STALE_SECONDS, ModelStore, Status


@pytest.mark.parametrize("name", ["large", "LARGE", "smollm2-1-7b", "HuggingFaceTB/SmolLM2-1.7B-Instruct"])
def test_a_model_has_several_names(name):
    assert resolve(name) == LARGE


@pytest.mark.parametrize(
    "name", ["acme/chat/q/a.gguf", "https://huggingface.co/acme/chat/blob/main/q/a.gguf"]
)
def test_a_file_on_the_hub_is_named_by_path_or_by_page(name):
    model = resolve(name)
    assert (model.kind, model.source, model.filename) == ("hub_gguf", "acme/chat", "q/a.gguf")


def test_a_file_on_disk_is_known_by_its_content(tmp_path):
    path = tmp_path / "Mon modèle.gguf"
    path.write_bytes(b"GGUF one")
    first = resolve(str(path))
    path.write_bytes(b"GGUF two")
    assert resolve(str(path)).revision != first.revision
    store = ModelStore(tmp_path)
    store.choose(first)
    assert store.chosen() == first
    assert store.path(first) == path


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("huge", "No model is called"),
        ("", "No model is called"),
        ("acme/chat/../../a.gguf", "no file at"),
        ("missing.gguf", "no file at"),
        (".", "is a folder"),
        ("page.gguf", "not a GGUF model"),
    ],
)
def test_a_wrong_name_says_what_is_wrong(tmp_path, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.gguf").write_text("<html>")
    with pytest.raises(SetupError, match=cause):
        resolve(name)


def test_the_light_model_plays_until_another_is_chosen(tmp_path, monkeypatch):
    store = ModelStore(tmp_path)
    assert store.playing() == LIGHT
    monkeypatch.setenv("TURINGGAME_OFFLINE", "1")
    assert store.playing() is None
    store.choose(None)
    assert store.chosen() is None


@pytest.mark.parametrize("content", ["", "[]", '{"model": "huge"}', '{"model": {"slug": 1}}', '{"model": 3}'])
def test_a_damaged_choice_says_how_to_mend_it(tmp_path, content):
    store = ModelStore(tmp_path)
    store.make_folder()
    (store.folder / "choice.json").write_text(content)
    with pytest.raises(SetupError, match="Choose again"):
        store.chosen()
    assert store.playing() is None


def test_a_status_is_private_and_lapses_without_its_supervisor(tmp_path):
    store, status = ModelStore(tmp_path), Status(TINY.slug, TINY.revision, "ready", key="secret")
    store.publish(status)
    path = store.folder / "status.json"
    assert store.status(TINY) == status
    assert store.status(LIGHT) is None
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0
    os.utime(path, (0, time.time() - STALE_SECONDS - 1))
    assert store.status(TINY) is None
