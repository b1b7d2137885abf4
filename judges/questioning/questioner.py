"""What to say next. It follows from the seed and the talk alone, so any process can take a game over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from judges.questioning import bank, listening, remarks
from judges.questioning.bank import Question

QUESTIONS = 5
MOST_FOLLOW_UPS = 2

Card = TypeVar("Card")

_GAMES_A_DECK = 2**20
_REACTIONS: tuple[tuple[Callable[[str], bool], Sequence[str]], ...] = (
    (listening.gives_orders, remarks.TO_ORDERS),
    (listening.is_from_a_helpdesk, remarks.TO_A_HELPDESK),
    (listening.is_rude, remarks.TO_RUDENESS),
    (listening.asks_back, remarks.TO_A_QUESTION),
    (listening.is_speech, remarks.TO_A_SPEECH),
    (listening.is_short, remarks.TO_FEW_WORDS),
    (listening.laughs, remarks.TO_LAUGHTER),
)


@dataclass(frozen=True, slots=True)
class Line:
    # Counts from 1. A follow-up keeps its question's.
    number: int
    text: str


@dataclass(frozen=True, slots=True)
class Exchange:
    asked: Line
    # None for speech that nothing has transcribed.
    answer: str | None


def seed_for(player: int, games_played: int) -> int:
    """Each player goes through a shuffle of their own, so no question returns before its pool is spent."""
    return player * _GAMES_A_DECK + games_played % _GAMES_A_DECK


def next_line(seed: int, talk: Sequence[Exchange]) -> Line | None:
    """None once it has heard enough."""
    return _Turn(seed, talk).line()


def nudge(seed: int, number: int) -> Line:
    """For a player who has gone quiet."""
    return Line(number, remarks.NUDGES[(seed + number) % len(remarks.NUDGES)])


class _Turn:
    def __init__(self, seed: int, talk: Sequence[Exchange]) -> None:
        self._deck, self._game = divmod(seed, _GAMES_A_DECK)
        self._talk = talk
        self._random = Random(f"remarks {seed} {len(talk)}")
        self._pools = _order(Random(f"order {seed}"))

    def line(self) -> Line | None:
        if not self._talk:
            return Line(1, f"{self._dealt(remarks.GREETINGS)}\n{self._question(1).text}")
        number = self._talk[-1].asked.number
        if follow_up := self._follow_up(number):
            return Line(number, follow_up)
        if number >= QUESTIONS:
            return None
        last = f"{self._dealt(remarks.LAST)} " if number + 1 == QUESTIONS else ""
        return Line(number + 1, f"{self._reaction(number)}\n{last}{self._question(number + 1).text}")

    def _question(self, number: int) -> Question:
        pool = self._pools[number - 1]
        if pool is not bank.MEMORY:
            return self._dealt(pool)
        # Not the answer just given, which would test no memory.
        earlier = (self._quote(exchange) for exchange in self._talk if exchange.asked.number < number - 1)
        if quote := next(filter(None, earlier), None):
            probe = self._dealt(bank.MEMORY)
            return Question(probe.text.format(quote), probe.press)
        return self._dealt(bank.MEMORY_UNQUOTED)

    def _follow_up(self, number: int) -> str | None:
        *earlier, last = self._talk
        answer, question = last.answer, self._question(number)
        is_pressed = bool(earlier) and earlier[-1].asked.number == number
        if answer is None or is_pressed or len(self._talk) - number >= MOST_FOLLOW_UPS:
            return None
        if not answer:
            return self._fresh(remarks.ON_NO_WORDS)
        # "No" and "what?" are whole answers to a wrong claim.
        if question.truth and listening.agrees(answer) is False:
            return None
        if not listening.is_short(answer) and any(answer == exchange.answer for exchange in earlier):
            return self._fresh(remarks.ON_A_REPEAT)
        if listening.is_dodge(answer):
            return self._fresh(remarks.ON_A_DODGE)
        if listening.only_asks_back(answer):
            return self._fresh(remarks.ON_A_QUESTION)
        if not listening.is_short(answer):
            return None
        return question.press if question.truth else f"{self._fresh(remarks.ON_FEW_WORDS)} {question.press}"

    def _reaction(self, number: int) -> str:
        answer = self._talk[-1].answer or ""
        if truth := self._question(number).truth:
            stances = {True: remarks.TO_AGREEMENT, False: remarks.TO_AN_OBJECTION, None: remarks.TO_NEITHER}
            said = " ".join(each.answer or "" for each in self._talk if each.asked.number == number)
            return f"{self._fresh(stances[listening.agrees(said)])} {truth}"
        for applies, lines in _REACTIONS:
            if answer and applies(answer) and (unsaid := self._unsaid(lines)):
                return self._random.choice(unsaid)
        # The first answer's words are kept back for the memory probe, which is quotation enough for a line.
        may_echo = number > 1 and self._pools[number] is not bank.MEMORY
        if may_echo and (quote := self._quote(self._talk[-1])):
            echo = self._fresh(remarks.ECHOES)
            return echo.format(quote[0].upper() + quote[1:] if echo.startswith('"') else quote)
        return self._fresh(remarks.PLAIN)

    def _quote(self, exchange: Exchange) -> str | None:
        return listening.quote_from(exchange.answer or "", exchange.asked.text)

    def _dealt(self, pool: Sequence[Card]) -> Card:
        shuffled = Random(f"deck {self._deck} {pool[0]}").sample(pool, len(pool))
        return shuffled[self._game % len(pool)]

    def _fresh(self, lines: Sequence[str]) -> str:
        return self._random.choice(self._unsaid(lines) or lines)

    def _unsaid(self, lines: Sequence[str]) -> list[str]:
        said = " ".join(exchange.asked.text for exchange in self._talk)
        return [line for line in lines if line.rpartition("{}")[2] not in said]


def _order(random: Random) -> list[Sequence[Question]]:
    """The memory probe needs a past, and a wrong claim a later line in which to be put right."""
    early, late = random.sample([bank.IMPLIED_MEANING, bank.FEELING], 2)
    middle, end = random.sample([bank.WRONG_CLAIMS, early], 2), random.sample([bank.MEMORY, late], 2)
    return [bank.IMPRECISION, *middle, *end]
