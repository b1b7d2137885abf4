import pytest

from tests.support.endpoints import MockServer
from tests.support.models import install_test_model
from turinggame.core.models.store import ModelStore
from turinggame.core.models.supervisor import running_model


@pytest.fixture
def server():
    with MockServer() as mock:
        yield mock


@pytest.fixture
def store(tmp_path, monkeypatch):
    """An empty data folder, which the roster then reads."""
    monkeypatch.setenv("TURINGGAME_HOME", str(tmp_path))
    return ModelStore()


@pytest.fixture(scope="package")
def real_model(tmp_path_factory):
    """The data folder and the status of the smallest real model, served by llama.cpp."""
    home = tmp_path_factory.mktemp("model")
    install_test_model(home)
    with running_model(home) as status:
        yield home, status
