"""What a command does before it touches the data. Each failure is one line for the operator."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from turinggame.core.errors import SetupError


def open_database() -> None:
    """Sets Django up, and brings the schema up to date."""
    django.setup()
    try:
        if _needs_migrating():
            with _migration_lock():
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except DatabaseError as error:
        place = (
            f"at {_address(settings.DATABASE_URL)}" if settings.SCALED else connection.settings_dict["NAME"]
        )
        raise SetupError(f"Cannot use the database {place}: {_cause(error)}.") from error


def check_redis() -> None:
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=5, socket_connect_timeout=5) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        raise SetupError(f"Cannot use Redis at {_address(settings.REDIS_URL)}: {_cause(error)}.") from error


def _needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if any(
        app in loader.migrated_apps for app, _ in loader.applied_migrations.keys() - loader.disk_migrations
    ):
        raise SetupError("This database was written by a newer version of Turing Game. Upgrade to open it.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Several processes may start at once on a new database."""
    if not settings.SCALED:
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SET idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_advisory_lock(%s)", [zlib.crc32(b"migrate")])
    try:
        yield
    finally:
        connection.close()


def _address(url: str) -> str:
    """Without the password."""
    parts = urlsplit(url)
    return parts.netloc.rpartition("@")[2] + parts.path


def _cause(error: Exception) -> str:
    line = str(error).strip().partition("\n")[0]
    return line.rpartition("failed: ")[2].removeprefix("FATAL:").strip().rstrip(".")
