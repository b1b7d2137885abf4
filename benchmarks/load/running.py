"""What each benchmark's command needs: bounded arguments, a clean environment, and a failure's cause."""

import argparse
import os
import platform
import resource
from collections.abc import Callable
from pathlib import Path

from tests.support.shared import PROJECT


def within(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}")
        return kind(text)

    return number


def folder_named(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text).resolve()


def allow_open_files(needed: int) -> bool:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, needed), hard))
    except ValueError:
        return False
    return True


def isolate_environment() -> None:
    """The servers run this checkout's code, and never reach your database, your data or a paid model."""
    for name in set(os.environ) - {"TURINGGAME_OFFLINE"}:
        if name.startswith(("TURINGGAME_", "OPENAI_", "DJANGO_", "CELERY_", "DATABASE_URL", "REDIS_URL")):
            del os.environ[name]
    os.environ["PYTHONPATH"] = str(PROJECT)


def machine() -> str:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{platform.system()} {platform.machine()}, {cores} cores, Python {platform.python_version()}"


def describe(error: BaseException, folder: Path) -> str:
    """With the end of the server's log, which is about to be removed."""
    logs = [log.read_text(errors="replace")[-2000:] for log in folder.glob("serve-*.log")]
    return "\n".join([str(error) or type(error).__name__, *logs]).strip()
