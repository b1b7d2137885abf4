from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.support.services import postgres, redis_server
from tests.support.site import TURINGGAME, Process, Site, eventually, site_env


@pytest.fixture(scope="package", autouse=True)
def _one_judge():
    """It needs no model, so its verdicts come offline too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TURINGGAME_JUDGES", "ngram")
        yield


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, request):
    """Two web processes and a worker, started at once on an empty PostgreSQL and a real Redis."""
    folder = tmp_path_factory.mktemp("scaled")
    with ExitStack() as running:
        database, redis = running.enter_context(postgres(folder)), running.enter_context(redis_server(folder))
        env = {
            "DATABASE_URL": database.url,
            "REDIS_URL": redis.url,
            "TURINGGAME_RATE_FACTOR": 100,
            "TURINGGAME_TIME_SCALE": 0.2,
            **getattr(request.module, "SETTINGS", {}),
        }
        worker = running.enter_context(
            Process([*TURINGGAME, "worker"], site_env(folder, **env), folder / "worker.log")
        )
        sites = [Site(folder, **env), Site(folder, **env)]
        for site in sites:
            Process.start(site)
            running.callback(site.stop)
        for site in sites:
            eventually(site._is_healthy, 90, "the server")
        yield SimpleNamespace(
            database=database, redis=redis, worker=worker, sites=sites, folder=folder, env=env
        )
