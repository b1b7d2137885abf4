"""Drives the real server through its public API, beside a textbook Channels relay and a bare relay.

The three take turns under one load generator, on loopback. In each round two sockets talk both ways, and
a message costs its server three frames: an ack, an echo to the sender, and the delivery to the partner.
The game's rounds are three-party invites, whose judge addresses the human witness alone.

  throughput  messages both acknowledged and delivered, in a closed loop; each server's best --in-flight
  delay       from when a message was due to its delivery, in an open loop of Poisson arrivals
  memory      resident, of all of a server's processes; idle is after one round has opened, and a
              socket's share is of the growth from there to every round open, so it includes the round
  storage     after kill -9, each acknowledged message must be there exactly once

Exits 1 if a part failed, or lost, repeated or refused a message. A missed target is only reported.
"""

import argparse
import json
import shutil
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import httpx
import psutil
import uvloop

PROJECT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(PROJECT))

from benchmarks.load import report, running, starting  # noqa: E402
from benchmarks.load.measuring import Size, measure  # noqa: E402
from benchmarks.load.servers import SERVERS  # noqa: E402
from benchmarks.load.sockets import Failed  # noqa: E402

PARTS = [*SERVERS, "start"]


def main() -> int:
    parser = _parser()
    args = parser.parse_args()
    parts = list(dict.fromkeys(args.only or PARTS))
    if args.fresh_clone and "clone" not in parts:
        parts.append("clone")
    if "textbook" in parts and not shutil.which("redis-server"):
        parser.error("the textbook relay needs redis-server. Install it, or leave that out with --only")
    if not running.allow_open_files(2 * args.rounds + 1000):
        parser.error(f"`ulimit -Hn` is too low for {args.rounds:,} rounds")
    running.isolate_environment()
    results = report.Results(Size(args.rounds, args.rate, args.seconds, args.in_flight), running.machine())
    for part in parts:
        print(f"{part}:", file=sys.stderr, flush=True)
        with tempfile.TemporaryDirectory(prefix=f"turinggame-{part}-", dir=args.folder) as folder:
            try:
                uvloop.run(_run(part, Path(folder), results))
            except* (Failed, AssertionError, OSError, httpx.HTTPError, psutil.Error) as errors:
                results.failures[part] = running.describe(errors.exceptions[0], Path(folder))
    if args.json:
        print(json.dumps(asdict(results) | {"targets": [asdict(t) for t in report.targets(results)]}))
    else:
        print(report.as_text(results))
    return 1 if report.faults(results) else 0


async def _run(part: str, folder: Path, results: report.Results) -> None:
    if part == "start":
        results.second_start_s = starting.second_start_seconds(folder)
    elif part == "clone":
        results.fresh_clone_s = await starting.fresh_clone_seconds(PROJECT, folder)
    else:
        async with SERVERS[part](folder) as server:
            results.servers[part] = await measure(server, results.size)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--only", nargs="+", choices=[*PARTS, "clone"], help="run these parts alone")
    add("--fresh-clone", action="store_true", help="also time a clone of the last commit to its first reveal")
    add("--rounds", type=running.within(int, 2, 5000), default=report.FULL_ROUNDS, help="default %(default)s")
    add(
        "--rate",
        type=running.within(int, 1, 10_000),
        default=report.FULL_RATE,
        help="a second; default %(default)s",
    )
    add(
        "--seconds",
        type=running.within(float, 0.1, 60),
        default=10,
        help="of each trial; default %(default)s",
    )
    add(
        "--in-flight",
        nargs="+",
        type=running.within(int, 1, 2000),
        default=[8, 64, 512],
        metavar="N",
        help="a throughput trial for each; default 8 64 512",
    )
    add("--folder", type=running.folder_named, help="where the databases go; the disk's speed counts")
    add("--json", action="store_true", help="print JSON")
    return parser


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
