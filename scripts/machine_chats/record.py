"""Has chatbots answer real people's lines, and writes a file for each.

python -m scripts.machine_chats.record gpt2 nltk-zen
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from judges.training import chitchat, machine_chats
from judges.training.machine_chats import Card, Line, Record
from judges.training.sources import playable
from scripts.machine_chats import neural
from scripts.machine_chats.askers import Asker, askers
from scripts.machine_chats.rule_based import Alice, NltkBot
from turinggame.core.transcript import Message, Transcript

# The next reply in each chat. The chats come in the same order at every turn.
Replier = Callable[[Sequence[Transcript]], list[str]]

_TURNS = 6


@dataclass(frozen=True)
class Bot:
    card: Card
    start: Callable[[], Replier]
    chats: int
    may_ship: bool = True


def _nltk(name: str, corpus: str) -> Bot:
    credit = f"machine-written by nltk.chat.{name}, a script of rules from the NLTK Project"
    card = Card(f"NLTK {name.capitalize()}", corpus, credit, "Apache-2.0", 0.03)
    return Bot(card, partial(NltkBot, name), chats=42)


def _model(name: str, corpus: str, repository: str, licence: str, prompt: neural.Prompt) -> Bot:
    told: dict[neural.Prompt, str] = {
        neural.as_log: "continuing the log of a chat between two students",
        neural.as_task: "told to write the next reply in a casual chat",
    }
    card = Card(name, corpus, f"machine-written by {repository}, {told[prompt]}", licence, 0.08)
    return Bot(card, partial(neural.LanguageModel, repository, prompt), chats=84)


def _only_scored(bot: Bot) -> Bot:
    return replace(bot, card=replace(bot.card, share=0.0), chats=56)


_ALICE = "machine-written by ALICE, the ALICE A.I. Foundation's rules in the package python-aiml"
# One family is one corpus, so that leaving it out leaves no close relative in.
BOTS = {
    "nltk-eliza": _nltk("eliza", "ELIZA"),
    **{f"nltk-{name}": _nltk(name, "NLTK bots") for name in ("iesha", "rude", "zen")},
    # Its replies quote rules that are under the GPL.
    "alice": Bot(Card("ALICE", "ALICE", _ALICE, "GPL", 0.12), Alice, chats=210, may_ship=False),
    "distilgpt2": _model("DistilGPT2", "GPT-2", "distilbert/distilgpt2", "Apache-2.0", neural.as_log),
    "gpt2": _only_scored(_model("GPT-2", "GPT-2", "openai-community/gpt2", "MIT", neural.as_log)),
    "flan-t5-base": _model("Flan-T5 base", "Flan-T5", "google/flan-t5-base", "Apache-2.0", neural.as_task),
}


def interview(replier: Replier, people: Sequence[Asker]) -> list[Record]:
    records = [Record(asker.part, asker.conversation, []) for asker in people]
    for numbers in zip(*(asker.lines for asker in people), strict=True):
        for record, number in zip(records, numbers, strict=True):
            record.lines.append(("A", number))
        chats = [_so_far(record.lines, asker) for record, asker in zip(records, people, strict=True)]
        for record, reply in zip(records, replier(chats), strict=True):
            record.lines.extend(("B", text) for text in playable([reply]))
    return records


def _so_far(lines: Sequence[Line], asker: Asker) -> Transcript:
    return Transcript(
        tuple(Message(who, asker.lines[at] if isinstance(at, int) else at) for who, at in lines)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="+", choices=BOTS)
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: beside the chats that ship")
    args = parser.parse_args()
    if not args.out and (barred := [slug for slug in args.bots if not BOTS[slug].may_ship]):
        parser.error(
            f"The licence of {barred[0]} keeps its chats out of the project. Name a folder with --out."
        )
    conversations = chitchat.load()
    for slug in args.bots:
        bot, path = BOTS[slug], (args.out or machine_chats.SHIPPED) / f"{slug}.jsonl"
        machine_chats.write(
            path, bot.card, interview(bot.start(), askers(conversations, slug, bot.chats, _TURNS))
        )
        print(f"Wrote {path}", flush=True)


if __name__ == "__main__":
    main()
