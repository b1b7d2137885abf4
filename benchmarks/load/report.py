"""The figures as a table, and the game's against its targets."""

from collections.abc import Callable
from dataclasses import dataclass, field

from benchmarks.load.measuring import Figures, Size

FULL_ROUNDS = 1000
FULL_RATE = 500


@dataclass
class Results:
    size: Size
    machine: str
    servers: dict[str, Figures] = field(default_factory=dict)
    second_start_s: float | None = None
    fresh_clone_s: float | None = None
    # Why a part has no figures.
    failures: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Target:
    name: str
    goal: str
    measured: float | None
    # None where the load was lighter than the target states.
    met: bool | None


def targets(results: Results) -> list[Target]:
    """Those that this run has figures for."""
    found = []
    full = results.size.rounds >= FULL_ROUNDS

    def below(name: str, measured: float | None, limit: int, unit: str, judged: bool = True) -> None:
        met = measured is not None and measured < limit
        found.append(Target(name, f"under {limit} {unit}", measured, met if judged else None))

    game, textbook = results.servers.get("game"), results.servers.get("textbook")
    if game and textbook and textbook.best.messages_per_second:
        ratio = game.best.messages_per_second / textbook.best.messages_per_second
        met = ratio >= 10 and not game.faults
        found.append(Target("throughput over the textbook's", "at least 10 x", ratio, met if full else None))
    if game:
        below("p99 delivery", game.p99_ms, 100, "ms", full and results.size.rate >= FULL_RATE)
        below("memory a socket", game.socket_kib, 60, "KiB", full)
        below("idle memory", game.idle_mb, 200, "MB")
    if results.second_start_s is not None:
        below("second start to healthy", results.second_start_s, 5, "s")
    if results.fresh_clone_s is not None:
        below("fresh clone to first reveal", results.fresh_clone_s, 180, "s")
    return found


def faults(results: Results) -> list[str]:
    found = [f"{name}: {fault}" for name, figures in results.servers.items() for fault in figures.faults]
    return found + [f"{name}: {failure}" for name, failure in results.failures.items()]


def as_text(results: Results) -> str:
    parts = [results.machine]
    if results.servers:
        parts[0] += f"; {results.size.rounds:,} rounds, {2 * results.size.rounds:,} sockets"
        rows = [
            [label, *map(cell, results.servers.values())] for label, cell in _rows(results.size.rate).items()
        ]
        parts.append(table([["", *results.servers], *rows]))
    verdicts = {True: "met", False: "MISSED", None: "not judged at this size"}
    if rows := [[t.name, t.goal, _number(t.measured), verdicts[t.met]] for t in targets(results)]:
        parts.append(table([["target", "goal", "measured", ""], *rows]))
    return "\n\n".join(parts + [f"FAULT in {fault}" for fault in faults(results)])


def _rows(rate: int) -> dict[str, Callable[[Figures], str]]:
    return {
        "messages a second": lambda f: f"{f.best.messages_per_second:,.0f}",
        "with this many in flight": lambda f: f"{f.best.in_flight:,}",
        "server CPU ms a message": lambda f: _number(f.best.cpu_ms_each, 2),
        "load generator's cores": lambda f: _number(f.best.generator_cores, 2),
        f"p50 ms at {rate:,} a second": lambda f: _number(f.p50_ms),
        f"p99 ms at {rate:,} a second": lambda f: _number(f.p99_ms),
        "delivered at that rate": lambda f: f"{f.delivered:.1%}",
        "KiB a socket": lambda f: _number(f.socket_kib),
        "idle MB": lambda f: f"{f.idle_mb:.0f}",
        "acknowledged, and there after kill -9": lambda f: (
            "stores nothing"
            if f.misstored is None
            else f"{f.acknowledged - f.misstored:,} of {f.acknowledged:,}"
        ),
    }


def _number(value: float | None, places: int = 1) -> str:
    return "undelivered" if value is None else f"{value:,.{places}f}"


def table(rows: list[list[str]]) -> str:
    """Markdown that also reads well on a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
