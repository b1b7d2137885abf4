"""The AI judges' speed and memory, and how soon their verdicts reach the reveal.

    python benchmarks/ai_judges.py [RECORDINGS] [--scaled]

  alone      each judge in this process, held to one core, once its models are loaded
  on a site  practice rounds with ELIZA, one at a time, on the real server; each is timed from the sending
             of the player's verdict, which ends it, until the reveal's call holds an AI verdict, and all

RECORDINGS is a folder of speech, at any depth; without it only text is measured. Chats are the shipped
pack's. Models are fetched into the data folder. Exits 1 if a verdict failed, but not for a missed target.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.load import running
from judges import bench
from judges.exhibits import Exhibit, Speech, Turn, challenge_of
from judges.protocol import NotNow, taken_by
from tests.support.players import Player
from tests.support.services import postgres, redis_server
from tests.support.site import TURINGGAME, Process, Site, eventually, site_env
from turinggame.core import config
from turinggame.core.answers import CONVERSATION
from turinggame.core.audio import decoding, pipeline
from turinggame.core.audio.sound import MOST_TURN_SECONDS, Pcm, seconds_of
from turinggame.core.errors import Invalid
from turinggame.core.transcript import Transcript

Figures = dict[str, Any]

TARGETS = (
    "50 chats a second by default, 5 times real time, a worker under 1,500 MB, p95 of 2 s, or 10 s aloud"
)
TURNS_A_ROUND = 3
_SHIPPED_CHATS = running.PROJECT / "games" / "recorded" / "shipped" / "conversation" / "items.jsonl"


def main() -> int:
    args = _parser().parse_args()
    models = config.make_home() / "models"
    chats = list(islice(_chats(), args.chats))
    sounds = list(islice(_sounds(args.recordings), TURNS_A_ROUND * args.rounds)) if args.recordings else []
    if args.recordings and len(sounds) < TURNS_A_ROUND:
        sys.exit(
            f"{args.recordings} holds fewer than {TURNS_A_ROUND} recordings of 3 to {MOST_TURN_SECONDS} s"
        )
    with _one_core():
        alone = [*_alone(chats), *_alone(_as_rounds(sounds))]
    running.isolate_environment()
    with tempfile.TemporaryDirectory(prefix="turinggame-judges-") as folder:
        on_site = _on_a_site(Path(folder), models, args, chats, sounds)
    figures = {"machine": running.machine(), "alone": alone, **on_site}
    print(json.dumps(figures) if args.json else _as_text(figures))
    return 1 if any(trial["failed"] for trial in on_site["rounds"]) else 0


def _chats() -> Iterator[Transcript]:
    for line in _SHIPPED_CHATS.read_text(encoding="utf-8").splitlines():
        chat = CONVERSATION.read(json.loads(line)["answer"])
        if len(chat.messages) >= 12:
            yield chat


def _sounds(folder: Path) -> Iterator[Pcm]:
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        with suppress(Invalid):
            pcm = decoding.decode(path.read_bytes(), most_seconds=MOST_TURN_SECONDS)
            if pipeline.prepare(pcm).seconds >= 3:
                yield pcm


def _as_rounds(sounds: Sequence[Pcm]) -> list[Speech]:
    turns = [Turn("B", decoding.decode(pipeline.prepare(pcm).mp3)) for pcm in sounds]
    return [Speech(tuple(turns[at : at + TURNS_A_ROUND])) for at in range(0, len(turns), TURNS_A_ROUND)]


@contextmanager
def _one_core() -> Iterator[None]:
    """Threads that start meanwhile inherit it."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def _alone(exhibits: Sequence[Exhibit]) -> Iterator[Figures]:
    heard = sum(
        seconds_of(turn.sound) for each in exhibits if isinstance(each, Speech) for turn in each.turns
    )
    for judge in bench.strongest_first():
        if exhibits and (challenge := challenge_of(exhibits[0])) in taken_by(judge):
            try:
                judge.judge(exhibits[0])
            except NotNow as refusal:
                print(f"{judge.slug} is left out. {refusal.reason}", file=sys.stderr)
                continue
            began = time.perf_counter()
            for exhibit in exhibits:
                judge.judge(exhibit)
            speed = (heard or len(exhibits)) / (time.perf_counter() - began)
            yield {"judge": judge.slug, "challenge": challenge, "speed": round(speed, 1)}


def _on_a_site(
    home: Path, models: Path, args: argparse.Namespace, chats: Sequence[Transcript], sounds: Sequence[Pcm]
) -> Figures:
    env: dict[str, Any] = {"TURINGGAME_RATE_FACTOR": 1000, "TURINGGAME_TIME_SCALE": 0.1}
    _lend_models(models, home, is_spoken=bool(sounds))
    with ExitStack() as held:
        if args.scaled:
            env["DATABASE_URL"] = held.enter_context(postgres(home)).url
            env["REDIS_URL"] = held.enter_context(redis_server(home)).url
        site = worker = held.enter_context(Site(home, **env))
        if args.scaled:
            worker = held.enter_context(
                Process([*TURINGGAME, "worker"], site_env(home, **env), home / "w.log")
            )
        lines = cycle(line for chat in chats for line in chat.said_by("B"))
        rounds = [_timed_rounds(site, "text", lines, args.rounds)]
        if sounds:
            asker = Player(site.url)
            eventually(lambda: asker.http.post("voice").json()["state"] == "ready", 120, "the site's speech")
            rounds.append(_timed_rounds(site, "voice", cycle(sounds), args.rounds))
        return {"rounds": rounds, "is_scaled": args.scaled, "worker_mb": _megabytes(worker.process.pid)}


def _lend_models(models: Path, home: Path, is_spoken: bool) -> None:
    """Not the language model: ELIZA needs none."""
    (home / "models" / "speech").mkdir(parents=True)
    for path in (*models.glob("all-minilm*"), *models.glob("speech/*")):
        if path.suffix != ".json" or path.parent == models:
            (home / "models" / path.relative_to(models)).symlink_to(path)
    if is_spoken:
        from tests.support.speech import install_speech_models

        install_speech_models(home)


def _timed_rounds(site: Site, medium: str, turns: Iterator[Any], count: int) -> Figures:
    firsts, lasts, failed = [], [], 0
    for _ in range(count):
        chair = Player(site.url).practise("eliza", medium=medium, seconds=600)
        for turn in islice(turns, TURNS_A_ROUND):
            chair.say(turn) if medium == "text" else chair.say_aloud(turn)
            chair.expect("message", **{"from": "partner"})
        chair.expect("verdict_open")
        began = time.perf_counter()
        chair.do("verdict", human=False, confidence=80)
        chair.expect("ended")
        eventually(lambda chair=chair: set(_states(chair)) - {"waiting"}, 120, "an AI verdict")
        firsts.append(time.perf_counter() - began)
        eventually(lambda chair=chair: "waiting" not in _states(chair), 120, "every AI verdict")
        lasts.append(time.perf_counter() - began)
        failed += _states(chair).count("none")
        chair.close()
    first, last = (round(float(np.percentile(seconds, 95)), 2) for seconds in (firsts, lasts))
    slowest = round(max(lasts), 2)
    return {"medium": medium, "first_p95": first, "all_p95": last, "slowest": slowest, "failed": failed}


def _states(chair: Any) -> list[str]:
    """A judge that lacks its model is left out."""
    verdicts = (each for each in chair.result()["verdicts"] if each["judge_kind"] == "machine")
    return [each["state"] for each in verdicts if not each["delay"]]


def _megabytes(pid: int) -> int:
    """Resident, with the processes in which its judges think."""
    worker = psutil.Process(pid)
    chambers = [child for child in worker.children() if "games.bench.chamber" in child.cmdline()]
    return round(sum(process.memory_info().rss for process in (worker, *chambers)) / 1e6)


def _as_text(figures: Figures) -> str:
    units = {"conversation": "chats a second", "speech": "times real time"}
    lines = [figures["machine"], f"Targets: {TARGETS}", ""]
    lines += [f"{row['judge']:<8}{row['speed']:>9} {units[row['challenge']]}" for row in figures["alone"]]
    wording = "{medium}: the first verdict in {first_p95} s at p95, all in {all_p95} s, at worst {slowest} s"
    lines += [f"{wording.format(**row)}; {row['failed']} failed" for row in figures["rounds"]]
    whose = "The worker" if figures["is_scaled"] else "The server, whose thread the worker is,"
    return "\n".join([*lines, f"{whose} and its judges hold {figures['worker_mb']} MB"])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recordings", nargs="?", type=running.folder_named)
    parser.add_argument("--chats", type=running.within(int, 1, 1000), default=300, help="default: 300")
    parser.add_argument("--rounds", type=running.within(int, 1, 200), default=20, help="of each; default: 20")
    parser.add_argument(
        "--scaled", action="store_true", help="on PostgreSQL and Redis, with a worker process"
    )
    parser.add_argument("--json", action="store_true")
    return parser


if __name__ == "__main__":
    raise SystemExit(main())
