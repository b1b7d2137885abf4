import pytest

from judges.voice import corpora
from tests.support.shared import shared_data
from tests.support.voice_judge import install_voice_judge_models


@pytest.fixture(autouse=True)
def bare_home(tmp_path, monkeypatch):
    monkeypatch.setenv("TURINGGAME_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TURINGGAME_OFFLINE", "1")
    monkeypatch.setattr("judges.voice.caching.folder", lambda: tmp_path / "cache")


@pytest.fixture(scope="session")
def stocked_home(tmp_path_factory):
    install_voice_judge_models(home := tmp_path_factory.mktemp("voice-judge"))
    return home


@pytest.fixture
def with_models(bare_home, stocked_home, monkeypatch):
    monkeypatch.setenv("TURINGGAME_HOME", str(stocked_home))
    return stocked_home


@pytest.fixture(scope="session")
def recordings():
    return corpora.recordings(shared_data("speech-ami").parent)
