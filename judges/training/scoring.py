"""Scores a model on the test part of each source, through the same code that judges a live round."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from scipy.stats import binomtest

from judges.ngram.judge import judge_messages
from judges.ngram.model import Model
from judges.protocol import Opinion
from judges.training.fitting import fit
from judges.training.sources import Chat, Source

LENGTHS = (2, 5, 10)
_LEFT_OUT_LENGTH = 5


class Tally(NamedTuple):
    right: int
    judged: int
    abstained: int


def tally(model: Model, chats: Sequence[Chat], human: bool, length: int) -> Tally:
    """One verdict a chat, on its first `length` messages."""
    answers = [judge_messages(model, chat.messages[:length]) for chat in chats]
    verdicts = [answer.p_human >= 0.5 for answer in answers if isinstance(answer, Opinion)]
    return Tally(verdicts.count(human), len(verdicts), len(answers) - len(verdicts))


def scores(model: Model, sources: Sequence[Source], leave_out: bool) -> list[dict[str, Any]]:
    """A row for each source. With `leave_out`, each corpus also meets a model trained without any of it."""
    strangers = {}
    for corpus in dict.fromkeys(source.corpus for source in sources) if leave_out else ():
        strangers[corpus] = fit([source for source in sources if source.corpus != corpus])
    rows = []
    for source in sources:
        chats = source.of("test")
        row: dict[str, Any] = {
            "source": source.name,
            "human": source.human,
            "trained": bool(source.of("fit")),
        }
        row["first"] = {str(n): tally(model, chats, source.human, n)._asdict() for n in LENGTHS}
        if leave_out:
            row["left_out"] = tally(strangers[source.corpus], chats, source.human, _LEFT_OUT_LENGTH)._asdict()
        rows.append(row)
    return rows


def table(rows: Sequence[dict[str, Any]]) -> str:
    """The rows in Markdown: the share judged rightly, its 95% Wilson interval, and the count."""
    heads = ["Source", "Kind", "In training", *(f"First {length} messages" for length in LENGTHS)]
    if any("left_out" in row for row in rows):
        heads.append(f"Corpus left out, first {_LEFT_OUT_LENGTH}")
    lines = [heads, ["---"] * len(heads)]
    for row in sorted(rows, key=lambda row: not row["human"]):
        tallies = [*row["first"].values(), *([row["left_out"]] if "left_out" in row else [])]
        facts = [row["source"], "people" if row["human"] else "machine", "yes" if row["trained"] else "no"]
        lines.append(facts + [_cell(Tally(**each)) for each in tallies])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(tally: Tally) -> str:
    abstained = f", {tally.abstained} abstained" if tally.abstained else ""
    if not tally.judged:
        return f"none judged{abstained}"
    low, high = binomtest(tally.right, tally.judged).proportion_ci(method="wilson")
    share = tally.right / tally.judged
    return f"{share:.0%} ({100 * low:.0f}-{100 * high:.0f}) {tally.right}/{tally.judged}{abstained}"
