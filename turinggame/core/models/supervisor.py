"""Keeps one model process running for a data folder, however many servers share that folder."""

import json
import logging
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from turinggame.core import config
from turinggame.core.errors import SetupError
from turinggame.core.models.catalogue import Model
from turinggame.core.models.progress import ProgressPrinter, Step, say
from turinggame.core.models.store import ModelStore, Status

logger = logging.getLogger(__name__)

_TICK = 0.25
_HEARTBEAT = 2
_FIRST_RETRY, _LAST_RETRY = 1, 600
# A run that served for this long, or downloaded this much, starts the back-off again.
_STEADY_SECONDS, _STEADY_BYTES = 60, 20_000_000


class ModelSupervisor:
    """Whoever holds the folder's lock runs the process and publishes its status. The others stand by."""

    def __init__(self, home: Path | None = None) -> None:
        self._store = ModelStore(home)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="model-supervisor", daemon=True)
        self._published: tuple[Status | None, float] = (None, 0)

    def start(self) -> None:
        # A mistake in either is the operator's to hear of now, not the model process's to meet later.
        config.offline()
        config.count("TURINGGAME_MODEL_THREADS", 0)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(10)

    def _run(self) -> None:
        while not self._stopping.is_set():
            pause = _TICK * 2
            try:
                if self._store.playing():
                    self._lead()
            except Timeout:
                pass
            except (OSError, SetupError) as error:
                logger.error("Cannot run the local model: %s", error)
                pause = 60
            self._stopping.wait(pause)

    def _lead(self) -> None:
        self._store.make_folder()
        with FileLock(self._store.folder / "supervisor.lock", blocking=False):
            try:
                while (model := self._store.playing()) and not self._stopping.is_set():
                    self._keep_running(model)
            finally:
                self._publish(None)

    def _wanted(self, model: Model) -> bool:
        return not self._stopping.is_set() and self._store.playing() == model

    def _keep_running(self, model: Model) -> None:
        delay = _FIRST_RETRY
        while self._wanted(model):
            with _Run(self._store, model) as run:
                while self._wanted(model) and run.follow():
                    self._publish(run.status)
            if not self._wanted(model):
                return
            delay = _FIRST_RETRY if run.was_steady() else delay
            say(f"{run.error} The site plays on without it, and tries again in {delay} s.")
            self._wait_to_retry(model, delay)
            delay = min(delay * 4, _LAST_RETRY)

    def _wait_to_retry(self, model: Model, seconds: float) -> None:
        on_disk = self._store.has(model)
        what = "has stopped" if on_disk else "could not be downloaded"
        failed = Status(model.slug, model.revision, "failed", f"{model.name} {what}. We will try again soon.")
        until = time.monotonic() + seconds
        # `turinggame models fetch` may bring the file meanwhile.
        while time.monotonic() < until and self._wanted(model) and self._store.has(model) == on_disk:
            self._publish(failed)
            self._stopping.wait(_TICK)

    def _publish(self, status: Status | None) -> None:
        last, at = self._published
        if status != last or time.monotonic() - at > _HEARTBEAT:
            # Windows refuses to replace a file while it is being read. The next tick tries again.
            with suppress(SetupError):
                self._store.publish(status)
                self._published = (status, time.monotonic())


class _Run:
    """One life of the model process."""

    def __init__(self, store: ModelStore, model: Model) -> None:
        self._model = model
        self._printer = ProgressPrinter(model.name)
        self._reports: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        self._ready_at: float | None = None
        self._first_byte: int | None = None
        self._new_bytes = 0
        self.status = Status(model.slug, model.revision, "loading", Step("starting").sentence(model.name))
        self.error = f"{model.name} stopped unexpectedly; see {store.log}."
        self._process = _spawn(store, model)
        threading.Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in pipe:
                with suppress(ValueError):
                    self._reports.put(json.loads(line))
        self._reports.put(None)

    def follow(self) -> bool:
        """Takes in the next report, if one comes soon. False once the process has ended."""
        try:
            report = self._reports.get(timeout=_TICK)
        except queue.Empty:
            return True
        match report:
            case {"step": fields}:
                self._on_step(Step(**fields))
            case {"ready": fields}:
                self._ready_at = time.monotonic()
                self.status = Status(self._model.slug, self._model.revision, "ready", **fields)
                say(f"{self._model.name} is ready to play.")
            case {"error": message}:
                self.error = message
        return report is not None

    def _on_step(self, step: Step) -> None:
        self._printer(step)
        self.status = replace(self.status, detail=step.sentence(self._model.name), progress=step.fraction)
        if step.name == "downloading":
            self._first_byte = step.done if self._first_byte is None else self._first_byte
            # Not a whole file, which would be fetched again at once if it always came damaged.
            self._new_bytes = step.done - self._first_byte if step.done < step.total else 0

    def was_steady(self) -> bool:
        served = time.monotonic() - self._ready_at if self._ready_at else 0
        return served > _STEADY_SECONDS or self._new_bytes > _STEADY_BYTES

    def __enter__(self) -> "_Run":
        return self

    def __exit__(self, *exception: object) -> None:
        self._printer.close()
        self._process.kill()
        self._process.wait()
        if self._process.stdin:
            self._process.stdin.close()


def _spawn(store: ModelStore, model: Model) -> subprocess.Popen[bytes]:
    arguments = [str(store.home), json.dumps(asdict(model))]
    with store.log.open("ab") as log:
        if log.tell() > 1_000_000:
            log.truncate(0)
        return subprocess.Popen(
            # -P: the working folder's files must not shadow our imports.
            [sys.executable, "-P", "-m", "turinggame.core.models.process", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )


@contextmanager
def running_model(home: Path | None = None) -> Iterator[Status]:
    """For a script: serves the data folder's chosen model, or shares the process that already does."""
    store = ModelStore(home)
    if not (model := store.playing()):
        raise SetupError("No local model is chosen, or it is not on disk and TURINGGAME_OFFLINE is set.")
    supervisor = ModelSupervisor(home)
    supervisor.start()
    try:
        while not (status := store.status(model)) or status.state == "loading":
            time.sleep(_TICK)
        if status.state == "failed":
            raise SetupError(f"{model.name} did not start; see {store.log}.")
        yield status
    finally:
        supervisor.stop()
