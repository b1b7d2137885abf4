"""Runs ORM code from the event loop, on a few threads that keep their connections."""

import asyncio
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import Error, connection, transaction

P = ParamSpec("P")
T = TypeVar("T")


class Lane:
    """Threads of its own, so that one kind of work never queues behind another."""

    def __init__(self, name: str, threads: int = 1) -> None:
        self._threads = ThreadPoolExecutor(max_workers=threads, thread_name_prefix=name)

    async def __call__(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        work = partial(function, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._threads, _reconnecting, work)


in_db = Lane("db", threads=3)


def _reconnecting(work: Callable[[], T]) -> T:
    try:
        return work()
    except Error:
        # The next call on this thread opens a new connection, in case this one is dead.
        connection.close()
        raise


@contextmanager
def exclusively(name: str) -> Iterator[None]:
    """A transaction that no other process has under this name. In SQLite, that is every transaction."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(name.encode())])
        yield
