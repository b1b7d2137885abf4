"""`turinggame worker`: AI verdicts, refits and jobs, in scaled mode."""

import argparse

from django.conf import settings

from turinggame.cli.startup import check_redis, open_database
from turinggame.core.errors import SetupError
from turinggame.core.secrets import new_id


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, default=9, help="tasks to run at once (default: 9)")


def run(args: argparse.Namespace) -> None:
    if not settings.SCALED:
        raise SetupError("A worker needs DATABASE_URL and REDIS_URL. Without them, `serve` runs its own.")
    if args.threads < 1:
        raise SetupError("--threads must be 1 or more.")
    open_database()
    check_redis()
    from games.bench.roster import check_setting
    from turinggame.celery import app

    check_setting()
    print("The worker is running. Ctrl-C stops it.", flush=True)
    # Threads work on Windows too, and long computation has a child process of its own.
    options = ["--pool=threads", f"--concurrency={args.threads}", f"--hostname={new_id()}@%h"]
    app.worker_main(
        ["--quiet", "worker", *options, "--without-gossip", "--without-mingle", "--without-heartbeat"]
    )
