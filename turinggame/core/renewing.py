"""Keeps a lease alive while its holder works."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection


@contextmanager
def renewed(renew: Callable[[], object], seconds: float) -> Iterator[None]:
    """Calls `renew` that often, on a thread of its own. It outlasts a database that is away."""
    over = threading.Event()

    def keep() -> None:
        while not over.wait(seconds):
            with suppress(Error):
                renew()
            connection.close()

    threading.Thread(target=keep, name="lease", daemon=True).start()
    try:
        yield
    finally:
        over.set()
