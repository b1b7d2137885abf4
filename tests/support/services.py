"""Real, throwaway PostgreSQL and Redis servers on loopback."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psutil
import psycopg
import pytest
import redis

from tests.support.site import eventually, free_port


class Service:
    """A server at `url`. After `kill()`, `start()` brings it back on the same port, with the same data."""

    def __init__(self, command, url, answers, log, stop_signal, **popen):
        self.url = url
        self._command, self._answers, self._log = command, answers, log
        self._stop_signal, self._popen = stop_signal, popen
        self._process = None

    def start(self):
        self._log.parent.mkdir(parents=True, exist_ok=True)
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(self._command, stdout=log, stderr=log, **self._popen)
        try:
            eventually(self._is_ready, 60, self.url)
        except BaseException:
            self.kill()
            raise
        return self

    @property
    def pid(self):
        return self._process.pid

    def kill(self):
        """Ends the server and its children at once, as a crash would."""
        if self._process.poll() is not None:
            return
        # Paused first, so that it starts no child between the listing and the kill.
        self._process.send_signal(signal.SIGSTOP)
        children = psutil.Process(self._process.pid).children(recursive=True)
        for process in [*children, self._process]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self._process.wait()
        eventually(lambda: not any(map(_is_alive, children)), what="the server's children to end")

    def _is_ready(self):
        assert self._process.poll() is None, f"{self._command[0]} exited:\n{self._log.read_text()}"
        return self._answers(self.url)

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self._process.send_signal(self._stop_signal)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(10)
        self.kill()


@contextlib.contextmanager
def postgres(folder):
    programs = _postgres_programs()
    port = free_port()
    with _postgres_folder(folder) as (data, account):
        create = [programs / "initdb", "-D", data, "-U", "turinggame", "-A", "trust", "-E", "UTF8"]
        made = subprocess.run(
            [*create, "--no-locale", "--no-sync"], capture_output=True, text=True, cwd=data, **account
        )
        assert made.returncode == 0, made.stderr
        # With no Unix socket, whose path would be too long or not ours to write. A kill spares
        # the system's cache, so nothing committed is lost without fsync.
        serve = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        url = f"postgres://turinggame@127.0.0.1:{port}/postgres"
        log = folder / f"postgres-{port}.log"
        with Service(serve, url, _postgres_answers, log, signal.SIGQUIT, cwd=data, **account) as service:
            yield service


@contextlib.contextmanager
def redis_server(folder):
    """Keeps nothing on disk, so a restart empties it: the site must not rely on what Redis holds."""
    program = shutil.which("redis-server") or pytest.skip("redis-server is not installed")
    port = free_port()
    serve = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", folder]
    url = f"redis://127.0.0.1:{port}/0"
    with Service(serve, url, _redis_answers, folder / f"redis-{port}.log", signal.SIGTERM) as service:
        yield service


def _postgres_programs():
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    # Debian keeps them off the PATH, in a folder for each version.
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    return found[-1].parent if found else pytest.skip("PostgreSQL's initdb is not installed")


@contextlib.contextmanager
def _postgres_folder(folder):
    """The data folder, and the arguments that make a child process its owner."""
    if os.geteuid() != 0:
        folder.mkdir(parents=True, exist_ok=True)
        yield Path(tempfile.mkdtemp(prefix="postgres-", dir=folder)), {}
        return
    # PostgreSQL refuses to run as root, and no other user can enter root's test folders.
    import pwd

    nobody = pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory(prefix="turinggame-postgres-", dir="/tmp") as data:
        os.chown(data, nobody.pw_uid, nobody.pw_gid)
        yield Path(data), {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _postgres_answers(url):
    try:
        psycopg.connect(url, connect_timeout=5).close()
    except psycopg.OperationalError:
        return False
    return True


def _redis_answers(url):
    try:
        with redis.Redis.from_url(url) as client:
            return client.ping()
    except redis.RedisError:
        return False


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
