"""Chooses ELIZA's reply. It keeps no state: the seed and the transcript decide everything."""

import random
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from agents.eliza.script import Rule, Words, load_script
from agents.witness import Conversation
from turinggame.core.transcript import MAX_MESSAGE_CHARS, Message

_CLAUSE_END = re.compile(r"[.,;:!?\n]| but ")
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_SLOT = re.compile(r"\{(\w+)\}")
_LONGEST_ECHO = 10
_SUBJECT_FOLLOWS = frozenset({"and", "because", "that", "if", "when", "so", "think", "know", "guess", "how"})


class Eliza:
    def __init__(self) -> None:
        self._script = load_script()

    async def reply(self, conversation: Conversation) -> str:
        return self.answer(conversation)

    def answer(self, conversation: Conversation) -> str:
        messages = conversation.transcript.messages
        persona = random.Random(conversation.seed)
        facts = {name: persona.choice(values) for name, values in self._script.facts.items()}
        turn = random.Random(f"{conversation.seed}/{len(messages)}")
        said = [_bare(text) for text in conversation.transcript.said_by("B")]
        used = set(said)
        for reply in self._candidates(messages, facts, turn):
            if _bare(reply) not in used and len(reply) <= MAX_MESSAGE_CHARS:
                return reply
        return turn.choice([line for line in self._script.lines["stalls"] if _bare(line) not in said[-5:]])

    def _candidates(
        self, messages: tuple[Message, ...], facts: dict[str, str], turn: random.Random
    ) -> Iterator[str]:
        """Possible replies, best first."""

        def lines(name: str) -> list[str]:
            return _shuffled(self._script.lines[name], turn)

        unanswered = list(takewhile(lambda message: message.speaker == "A", reversed(messages)))
        earlier = [m.text for m in messages[: len(messages) - len(unanswered)] if m.speaker == "A"]
        if not messages:
            yield from lines("openings")
        elif not unanswered:
            yield from lines("follow_ups")
        else:
            latest = unanswered[0].text
            if len(latest.split()) > 2 and _bare(latest) in map(_bare, earlier):
                yield from lines("repeated")
            clauses = [clause for message in unanswered for clause in reversed(self._clauses(message.text))]
            for keyword in self._script.keywords:
                relevant = (clause for clause in clauses if not keyword.words.isdisjoint(clause))
                yield from self._reassemble(keyword.rules, relevant, facts, turn)
            if "?" in latest:
                yield from lines("dodges")
            remembered = (clause for text in earlier for clause in self._clauses(text))
            if turn.random() < 0.6:
                yield from self._reassemble(self._script.memories, remembered, facts, turn)
        yield from lines("stalls")

    def _clauses(self, text: str) -> list[Words]:
        spellings = self._script.spellings
        plain = text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        return [
            [part for word in _WORD.findall(clause) for part in spellings.get(word, word).split()]
            for clause in _CLAUSE_END.split(plain)
        ]

    def _reassemble(
        self, rules: tuple[Rule, ...], clauses: Iterable[Words], facts: dict[str, str], turn: random.Random
    ) -> Iterator[str]:
        """The replies of the first rule that each clause fits."""
        for clause in clauses:
            for rule in rules:
                if (parts := rule.pattern.match(clause)) is None:
                    continue
                slots = facts | {
                    str(number): self._reflect(part)
                    for number, part in enumerate(parts, 1)
                    if 0 < len(part) <= _LONGEST_ECHO
                }
                for template in _shuffled(rule.replies, turn):
                    if all(name in slots for name in _SLOT.findall(template)):
                        yield _fill(template, slots)
                break

    def _reflect(self, words: Words) -> str:
        """The same words from the other side: "i like your dog" gives "you like my dog"."""
        turned = []
        for index, word in enumerate(words):
            before = words[index - 1] if index else None
            if word == "you":
                subject = index < len(words) - 1 and (before is None or before in _SUBJECT_FOLLOWS)
                turned.append("i" if subject else "me")
            elif (before, word) in (("you", "are"), ("you", "were"), ("i", "was")):
                turned.append({"are": "am", "were": "was", "was": "were"}[word])
            else:
                turned.append(self._script.reflections.get(word, word))
        return " ".join(turned)


def _fill(template: str, slots: dict[str, str]) -> str:
    return _SLOT.sub(lambda slot: slots[slot[1]], template)


def _shuffled(options: Iterable[str], turn: random.Random) -> list[str]:
    shuffled = list(options)
    turn.shuffle(shuffled)
    return shuffled


def _bare(text: str) -> str:
    return " ".join(_WORD.findall(text.lower()))
