"""Runs ORM code from the event loop, on a few threads that keep their connections."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import Error, connection

P = ParamSpec("P")
T = TypeVar("T")

_threads = ThreadPoolExecutor(max_workers=3, thread_name_prefix="db")


async def in_db(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    work = partial(function, *args, **kwargs)
    return await asyncio.get_running_loop().run_in_executor(_threads, _reconnecting, work)


def _reconnecting(work: Callable[[], T]) -> T:
    try:
        return work()
    except Error:
        # The next call on this thread opens a new connection, in case this one is dead.
        connection.close()
        raise
