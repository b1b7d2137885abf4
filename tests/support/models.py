"""The smallest real language model, for tests."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import platformdirs
import pytest

from turinggame.core.models.catalogue import TINY
from turinggame.core.models.store import ModelStore


def install_test_model(home: Path) -> None:
    """Makes it the chosen model of that data folder, so that an offline site plays it."""
    cached, failure = _cached_model()
    if failure:
        pytest.skip(f"the test model cannot be had: {failure}")
    store = ModelStore(home)
    store.choose(TINY)
    if not store.has(TINY):
        try:
            os.link(cached, store.path(TINY))
        except OSError:
            shutil.copyfile(cached, store.path(TINY))


@cache
def _cached_model():
    store = ModelStore(platformdirs.user_cache_path("turinggame-tests", appauthor=False))
    if store.has(TINY):
        return store.path(TINY), None
    env = os.environ | {"TURINGGAME_HOME": str(store.home), "TURINGGAME_OFFLINE": "0"}
    command = [sys.executable, "-m", "turinggame", "models", "fetch", TINY.alias]
    fetch = subprocess.run(command, env=env, capture_output=True, text=True)
    return store.path(TINY), fetch.stderr.strip().splitlines()[-1] if fetch.returncode else None
