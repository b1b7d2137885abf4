"""`turinggame serve`: the site, with its model processes and, when embedded, its Celery worker."""

import argparse
import gc
import os
import signal
import socket
import sys
from contextlib import ExitStack, suppress
from typing import NoReturn
from urllib.parse import urlsplit

import uvicorn
from django.conf import settings
from filelock import FileLock, Timeout

from turinggame.cli import listening
from turinggame.cli.startup import check_redis, open_database
from turinggame.core.errors import SetupError
from turinggame.core.models.supervisor import ModelSupervisor
from turinggame.core.speech.store import SpeechStore


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument(
        "--port", type=listening.port_number, default=8000, help="default: 8000; 0 takes any free port"
    )
    parser.add_argument("--lan", action="store_true", help="listen on every address, for other devices")


def run(args: argparse.Namespace) -> NoReturn:
    host = args.host or ("0.0.0.0" if args.lan else "127.0.0.1")
    with ExitStack() as held:
        listener = held.enter_context(listening.bind(host, args.port))
        _trust(listener, args.lan)
        if settings.SCALED:
            open_database()
            check_redis()
        else:
            _own_data_folder(held)
            open_database()
        server = _prepare(listener, held)
        try:
            listener.listen()
        except OSError as error:
            raise listening.refusal(error, host, args.port) from error
        # uvicorn raises the signal again once it has shut down, which would skip the clean-up.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server.run([listener])
    sys.stdout.flush()
    # An ordinary exit would wait for the worker's threads, whose work is queued again anyway.
    os._exit(0 if server.started else 1)


def server_config() -> uvicorn.Config:
    from turinggame.asgi import application
    from turinggame.core.sockets import MAX_READ_BYTES

    return uvicorn.Config(
        application,
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=bool(settings.TRUSTED_PROXIES),
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        ws_max_size=MAX_READ_BYTES,
        # Compression would triple what a socket costs, for frames of a hundred bytes.
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=3,
    )


def _trust(listener: socket.socket, lan: bool) -> None:
    if lan or not listening.is_loopback(listener):
        settings.LOOPBACK_ONLY = False
    if not (settings.LOOPBACK_ONLY or settings.PUBLIC_URL):
        # Nothing says which names lead here, and no link is built from the Host header.
        settings.ALLOWED_HOSTS = ["*"]
    settings.ALLOWED_HOSTS += [urlsplit(url).netloc.rpartition(":")[0] for url in listening.urls(listener)]


def _own_data_folder(held: ExitStack) -> None:
    try:
        held.enter_context(FileLock(settings.HOME / "serve.lock", blocking=False))
    except Timeout:
        raise SetupError(
            f"Another server is using {settings.HOME}. Stop it, or set TURINGGAME_HOME to another folder."
        ) from None
    except OSError as error:
        raise SetupError(f"Cannot write in the data folder {settings.HOME}: {error.strerror}.") from error


def _prepare(listener: socket.socket, held: ExitStack) -> uvicorn.Server:
    from agents import roster
    from agents.voice import site
    from games.bench.roster import check_setting
    from games.recorded.packs.shipped import install_shipped
    from turinggame import celery

    check_setting()
    _allow_many_sockets()
    roster.sync_builtins()
    install_shipped()
    server = uvicorn.Server(server_config())
    if not settings.SCALED:
        celery.start_worker_thread()
    print("\n".join(_greeting(listener, [*roster.describe_builtins(), *site.describe()])), flush=True)
    for models in (ModelSupervisor(), ModelSupervisor(store=SpeechStore())):
        models.start()
        held.callback(models.stop)
    # What is loaded by now lives for good, and scanning it would pause every round.
    gc.collect()
    gc.freeze()
    # At the default of 700, messages in flight outlive the young generation, and set off full scans.
    gc.set_threshold(20_000)
    return server


def _allow_many_sockets() -> None:
    """The usual soft limit of 1,024 open files would stop at 500 rounds."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = 65536 if hard == resource.RLIM_INFINITY else min(hard, 65536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))


def _greeting(listener: socket.socket, agents: list[str]) -> list[str]:
    from turinggame.accounts.services import issue_operator_link

    here, *on_network = listening.urls(listener)
    url = settings.PUBLIC_URL or here
    lines = ["", f"Turing Game is at {url}", *(f"Other devices reach it at {other}" for other in on_network)]
    lines += ["To play a real round alone, open it in a second, private window too. Ctrl-C stops it.", ""]
    if secret := issue_operator_link():
        lines += ["This link works once, and makes the site's operator:", f"  {url}/setup/{secret}", ""]
    storage = "Scaled, on PostgreSQL and Redis: run `turinggame worker` too." if settings.SCALED else None
    return [*lines, storage or f"Data is kept in {settings.HOME}", *agents, ""]
