"""An owner with dial-out agents, and their programs, for tests against a real server."""

import itertools
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.players import Listener, Player
from tests.support.site import Process, eventually

_owners = itertools.count(1)


class Owner(Player):
    def __init__(self, url):
        account = {"username": f"dialler{next(_owners)}", "password": "correct horse 42", "consent": True}
        super().__init__(
            url, httpx.post(f"{url}/api/v1/accounts", json=account, trust_env=False).json()["token"]
        )


class Agent:
    def __init__(self, owner, name="Dialler"):
        self.owner, self.url = owner, owner.url
        made = owner.post("agents", name=name, kind="dial_out")
        self.slug, self.token = made["slug"], made["token"]
        self.path = f"agents/{self.slug}"

    @property
    def state(self):
        return self.owner.get(self.path)["state"]

    def allow(self, **caps):
        assert self.owner.http.patch(self.path, json={"caps": caps}).status_code == 200

    def check(self, text="hello"):
        answer = self.owner.http.post(f"{self.path}/check", json={"text": text})
        assert answer.status_code == 200, answer.text
        return answer.json()

    def start_check(self, text="hello"):
        threads = ThreadPoolExecutor(1)
        checking = threads.submit(self.check, text)
        threads.shutdown(wait=False)
        return checking

    def dial(self, url=None, query=""):
        """A bare socket, as a program in another language would open."""
        line = Listener(Player(url or self.url, self.token).socket(f"/ws/v1/agent{query}"))
        line.welcome = line.expect("welcome")
        return line


class Program(Process):
    """A script beside the client that the site serves."""

    def __init__(self, folder, url, source, python=sys.executable, **env):
        folder.mkdir(exist_ok=True)
        served = httpx.get(f"{url}/turinggame_agent.py", trust_env=False).raise_for_status()
        (folder / "turinggame_agent.py").write_bytes(served.content)
        (folder / "agent.py").write_text(source)
        super().__init__([python, "agent.py"], env, folder / "output")

    def wait_until_connected(self, times=1):
        def is_connected():
            assert self.process.poll() is None, self.output
            return self.output.count("Connected to") >= times

        eventually(is_connected, what="the program to connect")
