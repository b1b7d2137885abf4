import pytest

from judges.training import chitchat


@pytest.fixture(scope="session")
def conversations():
    return chitchat.load()


@pytest.fixture(scope="session")
def people(conversations):
    return chitchat.sources(conversations)
