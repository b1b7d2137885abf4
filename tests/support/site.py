"""The real server, as a process of the test's own on loopback."""

import os
import socket
import subprocess
import sys
import time

import httpx
import psutil

TURINGGAME = [sys.executable, "-m", "turinggame"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=30, what="the condition"):
    """Polls until `check` gives something true, and returns it."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def site_env(home, **extra):
    env = {**os.environ, "TURINGGAME_HOME": str(home), "TURINGGAME_OFFLINE": "1", "PYTHONUNBUFFERED": "1"}
    return env | {name: str(value) for name, value in extra.items()}


class Process:
    """A command whose output goes to a file, and which can be killed and started again."""

    def __init__(self, command, env, log):
        self.command, self.env, self.log = command, env, log
        self.process = None

    def start(self):
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, env=self.env, stdout=log, stderr=log, cwd=self.log.parent
            )
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        if self.process.poll() is not None:
            return
        children = psutil.Process(self.process.pid).children(recursive=True)
        self.process.terminate()
        try:
            self.process.wait(15)
        finally:
            self.kill()
            for child in psutil.wait_procs(children, timeout=3)[1]:
                child.kill()

    @property
    def output(self):
        return self.log.read_text()

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()


class Site(Process):
    """`with Site(folder, TURINGGAME_TIME_SCALE=0.2) as site:` serves at `site.url`, offline by default."""

    def __init__(self, home, command=TURINGGAME, **env):
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        serve = [*command, "serve", "--port", str(self.port)]
        super().__init__(serve, site_env(home, **env), home / f"serve-{self.port}.log")

    def start(self):
        super().start()
        try:
            eventually(self._is_healthy, 90, "the server")
        except BaseException:
            self.stop()
            raise
        return self

    def _is_healthy(self):
        assert self.process.poll() is None, f"the server exited:\n{self.output}"
        try:
            return httpx.get(f"{self.url}/healthz", trust_env=False).status_code == 200
        except httpx.TransportError:
            return False
