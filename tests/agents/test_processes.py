import subprocess
import sys

from tests.support.services import postgres, redis_server
from tests.support.site import site_env

MIGRATE = [sys.executable, "-m", "django", "migrate", "agents"]
START_AND_SPEND = """
import django
django.setup()
from agents import roster, usage
from agents.models import AgentVersion
print("waiting", flush=True)
input()
roster.sync_builtins()
version = AgentVersion.objects.get(pk=roster.lineup()[0].version_id)
print(AgentVersion.objects.count(), sum(usage.take_call(version.agent_id, 50) for _ in range(40)))
"""


def test_processes_on_postgresql_share_their_versions_and_one_cap(tmp_path):
    with postgres(tmp_path) as database, redis_server(tmp_path) as redis:
        env = site_env(tmp_path, DATABASE_URL=database.url, REDIS_URL=redis.url, OPENAI_API_KEY="unused")
        env["DJANGO_SETTINGS_MODULE"] = "turinggame.settings"
        subprocess.run(MIGRATE, env=env, check=True)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        servers = [
            subprocess.Popen([sys.executable, "-c", START_AND_SPEND], env=env, **pipes) for _ in range(3)
        ]
        assert [server.stdout.readline() for server in servers] == ["waiting\n"] * 3
        for server in servers:
            print(file=server.stdin, flush=True)
        versions, calls = zip(*(map(int, server.communicate()[0].split()) for server in servers), strict=True)
    assert versions == (2, 2, 2)
    assert sum(calls) == 50
