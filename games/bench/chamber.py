"""A child process that stays, with its models loaded, and answers several calls at once.

On a thread of the server, a judge would fight live rounds for the GIL, and its crash would end them.
"""

import json
import os
import subprocess
import sys
import threading
import traceback
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from typing import IO, Any

from django.utils.module_loading import import_string


class Died(Exception):
    """The call got no answer: it raised, ran too long, or its process ended."""


class Chamber:
    """Its process starts with the first call, and ends when idle."""

    def __init__(self, niceness: int, idle_seconds: float, call_seconds: float = 900) -> None:
        self._niceness, self._idle_seconds, self._call_seconds = niceness, idle_seconds, call_seconds
        self._lock = threading.Lock()
        self._child: _Child | None = None
        self._idle: threading.Timer | None = None

    def call(self, function: str, *arguments: Any) -> Any:
        """`function` is a dotted path. Its arguments and its result are JSON. Raises Died."""
        with self._lock:
            if self._child is None or self._child.has_ended:
                self._child = _Child(self._niceness)
            child = self._child
            answer = child.ask(function, arguments)
        try:
            return answer.result(self._call_seconds)
        except TimeoutError:
            child.end()
            raise Died from None
        finally:
            self._close_when_idle()

    def close_if_idle(self) -> None:
        with self._lock:
            if self._child and not self._child.is_busy:
                self._child.end()

    def _close_when_idle(self) -> None:
        with self._lock:
            if self._idle:
                self._idle.cancel()
            self._idle = threading.Timer(self._idle_seconds, self.close_if_idle)
            self._idle.daemon = True
            self._idle.start()


class _Child:
    def __init__(self, niceness: int) -> None:
        self._process = subprocess.Popen(
            # -P: the working folder's files must not shadow our imports.
            [sys.executable, "-P", "-m", __name__, str(niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
            # Ctrl-C is for the parent.
            start_new_session=True,
        )
        self._numbers = count()
        self._open: dict[int, Future[Any]] = {}
        self.has_ended = False
        threading.Thread(target=self._read, name="chamber", daemon=True).start()

    @property
    def is_busy(self) -> bool:
        return bool(self._open)

    def ask(self, function: str, arguments: tuple[Any, ...]) -> "Future[Any]":
        number = next(self._numbers)
        answer: Future[Any] = Future()
        self._open[number] = answer
        # The reader fails it, where the process has just ended.
        with suppress(OSError, ValueError):
            _send(self._process.stdin, [number, function, arguments])
        if self.has_ended:
            self._fail_all()
        return answer

    def end(self) -> None:
        self.has_ended = True
        self._process.kill()

    def _read(self) -> None:
        assert self._process.stdout is not None
        # A process that is killed may leave half a line, and a pipe that cannot be flushed.
        with suppress(ValueError, OSError), self._process:
            try:
                for line in self._process.stdout:
                    self._settle(*json.loads(line))
            finally:
                self.end()
                self._fail_all()

    def _settle(self, number: int, is_answered: bool, result: Any = None) -> None:
        if answer := self._open.pop(number, None):
            answer.set_result(result) if is_answered else answer.set_exception(Died())

    def _fail_all(self) -> None:
        for number in list(self._open):
            self._settle(number, False)


def _send(pipe: IO[bytes] | None, message: list[Any]) -> None:
    assert pipe is not None
    pipe.write(json.dumps(message).encode() + b"\n")
    pipe.flush()


def _answer(answers: IO[bytes], number: int, function: str, arguments: list[Any]) -> None:
    from django.db import connection

    try:
        _send(answers, [number, True, import_string(function)(*arguments)])
    except BrokenPipeError:
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        _send(answers, [number, False])
    finally:
        connection.close()


def _main(niceness: str) -> None:
    if hasattr(os, "nice"):
        os.nice(int(niceness))
    # Whatever a library prints must stay out of the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    import django

    django.setup()
    # Celery replaces its own module as it loads, which breaks an import of it on another thread.
    import_string("celery.shared_task")
    for line in sys.stdin.buffer:
        number, function, arguments = json.loads(line)
        # Here, since threads that import the same modules at once may deadlock.
        import_string(function)
        threading.Thread(target=_answer, args=(answers, number, function, arguments), daemon=True).start()
    # The parent has gone.
    os._exit(0)


if __name__ == "__main__":
    _main(*sys.argv[1:])
