"""A questioning so far, read from the frames of the questioner's seat."""

from dataclasses import dataclass, field
from datetime import datetime

from games.rules.projection import Frame
from judges.questioning.questioner import Exchange, Line


@dataclass(slots=True)
class Posed:
    line: Line
    answer_by: float
    is_nudged: bool = False
    # The seq of each message that answered it
    answers: list[int] = field(default_factory=list)


class Talk:
    def __init__(self) -> None:
        self._questions: list[Posed] = []
        # By seq. None for a turn that has no caption yet.
        self._words: dict[int, str | None] = {}
        self._own_seq = 0

    def hear(self, frame: Frame) -> None:
        match frame["type"]:
            case "message":
                self._words[frame["seq"]] = frame["text"] or None
                if frame["from"] == "you":
                    self._own_seq = frame["seq"]
                elif self._questions:
                    self._questions[-1].answers.append(frame["seq"])
            case "caption":
                self._words[frame["of"]] = frame["text"]
            case "question" if self.open:
                self.open.is_nudged = True
            case "question":
                line = Line(frame["number"], self._words[self._own_seq] or "")
                self._questions.append(Posed(line, datetime.fromisoformat(frame["answer_by"]).timestamp()))

    @property
    def open(self) -> Posed | None:
        """The question that awaits an answer."""
        return self._questions[-1] if self._questions and not self._questions[-1].answers else None

    @property
    def awaits_caption(self) -> bool:
        return any(self._words[seq] is None for question in self._questions[-1:] for seq in question.answers)

    @property
    def exchanges(self) -> list[Exchange]:
        return [Exchange(question.line, self._answer(question)) for question in self._questions]

    def _answer(self, question: Posed) -> str | None:
        known = [words for seq in question.answers if (words := self._words[seq]) is not None]
        return " ".join(known).strip() if known else None
