"""The one projection of a round's log: what one seat may know, as numbered frames.

Sockets, REST, agents and AI judges all read through it. Each frame is built field by field, so that a new
event or field stays hidden until it is named here.
"""

import json
from collections.abc import Iterable
from typing import Any

from games.rules import typing_hint
from games.rules.events import (
    AgentFailed,
    Asked,
    Captioned,
    Closed,
    Event,
    Revealed,
    Said,
    Spoke,
    Started,
    VerdictOpened,
)
from games.rules.state import Setup
from turinggame.core.audio.sound import MOST_TURN_SECONDS
from turinggame.core.clock import iso
from turinggame.core.transcript import Message, Transcript

Frame = dict[str, Any]


class View:
    """Numbers frames for this viewer alone, since gaps in a shared count would show hidden activity."""

    __slots__ = ("_ended", "_place", "_seat", "_seq", "_setup", "_turns")

    def __init__(self, setup: Setup, seat: int) -> None:
        self._setup, self._seat, self._place = setup, seat, setup.format.places[seat]
        self._seq = 0
        self._ended = False
        # The seq of each clip that this viewer was sent
        self._turns: dict[str, int] = {}

    def see(self, events: Iterable[Event]) -> list[Frame]:
        """The frames for the next events of the log."""
        frames = []
        for event in events:
            if not self._ended and (frame := self._frame(event)):
                self._seq += 1
                frame["seq"] = self._seq
                self._ended = frame["type"] == "ended"
                frames.append(frame)
        return frames

    def clip_of(self, seq: int) -> str:
        """For the server's own use. No frame names a clip."""
        return next(clip for clip, its_seq in reversed(self._turns.items()) if its_seq == seq)

    def _frame(self, event: Event) -> Frame | None:
        match event:
            case Said():
                return self._message(event, event.words)
            case Spoke():
                return self._turn(event)
            case Captioned() if event.clip in self._turns:
                return {"type": "caption", "of": self._turns[event.clip], "text": event.words}
            case Started():
                return self._started(event)
            case Asked():
                times = {"at": iso(event.at), "answer_by": iso(event.answer_by)}
                return {"type": "question", "number": event.number, **times}
            case AgentFailed() if self._setup.is_labelled and event.seat != self._seat:
                return {"type": "notice", "text": event.words}
            case AgentFailed() if self._place.watches:
                return {"type": "notice", "from": self._place.names[event.seat], "text": event.words}
            case VerdictOpened(seat=self._seat):
                return {"type": "verdict_open", "closes_at": iso(event.closes_at)}
            case Revealed(seat=self._seat):
                return self._revealed(event)
            case Closed(seat=self._seat):
                return {"type": "ended", "reason": event.reason}
        return None

    def _started(self, event: Started) -> Frame:
        frame: Frame = {
            "type": "started",
            "format": self._setup.format.name,
            "medium": self._setup.medium,
            "role": self._place.role,
            "kind": self._setup.kind,
            "at": iso(event.at),
            "ends_at": iso(event.ends_at),
            "opens": event.opener == self._seat,
        }
        if self._setup.is_spoken:
            frame |= {"captions": self._setup.has_captions, "turn_seconds": MOST_TURN_SECONDS}
        if self._setup.is_labelled:
            frame["agent"] = self._setup.agent
        if self._setup.format.questions:
            frame["questions"] = self._setup.format.questions
            frame["typing"] = typing_hint.in_practice(list(self._place.names.values()), event.at)
        elif self._place.watches:
            frame["agents"] = {name: self._setup.agents[seat] for seat, name in self._place.names.items()}
        elif event.opener in self._place.names:
            frame["typing"] = typing_hint.at_start([self._place.names[event.opener]], event.at)
        return frame

    def _turn(self, event: Spoke) -> Frame | None:
        frame = self._message(event, "")
        if frame is None:
            return None
        seq = self._turns[event.clip] = self._seq + 1
        return frame | {"audio": f"{self._setup.audio_paths[self._seat]}/{seq}", "seconds": event.seconds}

    def _message(self, event: Said | Spoke, text: str | None) -> Frame | None:
        if event.seat == self._seat:
            return self._own_message(event, text)
        name = self._place.names.get(event.seat)
        if name is None or event.to not in (None, self._seat):
            return None
        return {"type": "message", "from": name, "text": text, "at": iso(event.at)}

    def _own_message(self, event: Said | Spoke, text: str | None) -> Frame:
        names = self._place.names
        frame: Frame = {"type": "message", "from": "you", "text": text, "at": iso(event.at)}
        if event.command is not None:
            frame["id"] = json.loads(event.command)
        if self._place.picks:
            frame["to"] = None if event.to is None else names[event.to]
        hearers = list(names.values()) if event.to is None else [names[event.to]]
        if self._setup.is_labelled:
            frame["typing"] = typing_hint.in_practice(hearers, event.at)
        elif isinstance(event, Spoke):
            frame["typing"] = typing_hint.after_speech(hearers, event.at, event.seconds)
        else:
            frame["typing"] = typing_hint.after_message(hearers, event.at)
        return frame

    def _revealed(self, event: Revealed) -> Frame:
        frame: Frame = {
            "type": "revealed",
            "truth": self._truth(),
            "agent": self._setup.agent,
            "rated": event.rated,
        }
        return frame if event.correct is None else frame | {"correct": event.correct}

    def _truth(self) -> dict[str, str]:
        """A witness is shown what their judge was shown. Who answered a questioner, nobody can vouch."""
        if self._setup.format.questions:
            return {}
        places = self._setup.format.places
        judge = self._place if self._place.judges else next(p for p in places if self._seat in p.judges)
        return {
            judge.names[seat]: "human" if self._setup.is_human(seat) else "machine" for seat in judge.judges
        }


def project(setup: Setup, seat: int, events: Iterable[Event]) -> list[Frame]:
    return View(setup, seat).see(events)


def messages_in(frames: Iterable[Frame]) -> list[Message]:
    """The viewer is speaker B. Erased messages and voice turns are passed over."""
    return [
        Message("B" if frame["from"] == "you" else "A", frame["text"])
        for frame in frames
        if frame["type"] == "message" and frame["text"]
    ]


def transcript_of(setup: Setup, witness: int, events: Iterable[Event]) -> Transcript:
    return Transcript(tuple(messages_in(project(setup, witness, events))))
