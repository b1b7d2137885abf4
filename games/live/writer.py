"""The one writer of a round: it decides each command, has its events stored, and only then tells anyone."""

from collections.abc import Callable
from functools import partial
from typing import Any

from games.live import topics
from games.live.captions import Captioner
from games.live.driver import AgentSeat, Driver
from games.live.feed import numbered
from games.live.journal import Journal, Write
from games.live.log import Table
from games.live.pacing import Habits
from games.live.proving.driver import QuestionerSeat
from games.live.voice_driver import VoiceDriver
from games.rules.commands import Command, Finish, GiveVerdict, Leave, Say, Speak, Tick
from games.rules.events import Captioned, Closed, Event, Finished
from games.rules.play import decide, next_deadline
from games.rules.projection import View
from games.rules.state import apply, replay
from turinggame.core import clock
from turinggame.core.errors import GameError, TooFast
from turinggame.core.hub import hub
from turinggame.core.limits import Bucket

_COMMANDS: dict[str, type[Say | Speak | GiveVerdict | Finish | Leave]] = {
    "say": Say,
    "speak": Speak,
    "verdict": GiveVerdict,
    "finish": Finish,
    "leave": Leave,
}

_REFUSALS_KEPT = 50

# A code and a message
_Refusal = tuple[str, str]
# The seat, the socket's number for the frame, and a refusal or None for an ack.
_Answer = tuple[int, int, _Refusal | None]


class Writer:
    """It runs between the event loop's awaits, so it needs no lock.

    Its state runs ahead of the database by what is being written. If a write fails it stops, and whoever
    holds the lease replays the log.
    """

    def __init__(
        self, table: Table, events: list[Event], journal: Journal, habits: Habits, stopped: Callable[[], None]
    ) -> None:
        self._table, self._journal, self._stopped = table, journal, stopped
        self._state = replay(table.setup, events)
        self._stored = len(events)
        self._unwritten: list[Event] = []
        self._answers: list[_Answer] = []
        self._is_writing = False
        self._is_stopped = False
        self._seen = {(getattr(e, "seat", None), id) for e in events if (id := getattr(e, "command", None))}
        self._refused: dict[int, _Refusal] = {}
        self._closed = set(self._state.closed)
        self._buckets = {seat: Bucket(burst=12, per_second=1) for seat in table.setup.people}
        self._views = [View(table.setup, seat) for seat in range(len(table.occupants))]
        self._drivers: dict[int, AgentSeat | QuestionerSeat] = {}
        self._deadline: float | None = None
        self._timer: clock.Timer | None = None
        submit = self._on_own_command
        self._captioner = Captioner(table.setup, submit) if table.setup.has_captions else None
        for seat, view in enumerate(self._views):
            frames = view.see(events)
            if table.setup.is_human(seat):
                continue
            if table.setup.format.places[seat].asks:
                self._drivers[seat] = QuestionerSeat(table, seat, frames, submit)
            elif table.setup.is_spoken:
                self._drivers[seat] = VoiceDriver(table, seat, events, frames, view.clip_of, submit)
            else:
                self._drivers[seat] = Driver(table, seat, events, frames, habits, submit)
        self._caption(events)

    def start(self) -> None:
        hub.subscribe(topics.writer(self._table.round_id), self._on_command)
        # Sockets read what an earlier writer stored and never told, and send again what it never stored.
        for seat in self._table.setup.people:
            self._tell(seat, {"after": self._stored, "frames": [], "answers": [], "resend": True})
        self._set_timer()

    def stop(self) -> None:
        if self._is_stopped:
            return
        self._is_stopped = True
        hub.unsubscribe(topics.writer(self._table.round_id), self._on_command)
        if self._timer:
            self._timer.cancel()
        for driver in self._drivers.values():
            driver.stop()
        if self._captioner:
            self._captioner.stop()
        self._stopped()

    def _on_command(self, message: dict[str, Any]) -> None:
        command = _COMMANDS[message["type"]](**message["fields"])
        assert command.id is not None
        # A socket repeats a frame until it is answered, and a copy of a refused one must not get through.
        frame = message["frame"]
        if frame not in self._refused and (command.seat, command.id) not in self._seen:
            try:
                self._check_pace(command)
                self._decide(command)
                self._seen.add((command.seat, command.id))
            except GameError as error:
                self._refused[frame] = (error.code, error.message)
                if len(self._refused) > _REFUSALS_KEPT:
                    del self._refused[next(iter(self._refused))]
        # A repeat's ack waits its turn too, since the first may not be stored yet.
        self._answers.append((command.seat, frame, self._refused.get(frame)))
        self._write()

    def _check_pace(self, command: Command) -> None:
        if isinstance(command, Say | Speak) and not self._buckets[command.seat].take(clock.now()):
            raise TooFast("Too many messages. Wait a second, and send that again.")

    def _on_own_command(self, command: Command) -> None:
        """From an agent's seat, or the captioner."""
        try:
            self._decide(command)
        except GameError:
            pass  # It came after time, and is dropped.
        finally:
            self._write()

    def _on_timer(self) -> None:
        self._deadline = None
        self._advance(Tick(), clock.now())
        self._set_timer()
        self._write()

    def _decide(self, command: Command) -> None:
        now = clock.now()
        if self._deadline is not None and now >= self._deadline:
            self._advance(Tick(), now)
        self._advance(command, now)

    def _advance(self, command: Command, now: float) -> None:
        before = self._state
        for event in decide(before, command, now):
            self._state = apply(self._state, event)
            self._unwritten.append(event)
        if self._state is not before:
            self._set_timer()

    def _set_timer(self) -> None:
        deadline = next_deadline(self._state)
        if deadline == self._deadline:
            return
        if self._timer:
            self._timer.cancel()
        self._deadline = deadline
        self._timer = None if deadline is None else clock.call_at(deadline, self._on_timer)

    def _write(self) -> None:
        """One write at a time, so that a failed one can leave no gap in the log."""
        if self._is_writing or self._is_stopped or not (self._unwritten or self._answers):
            return
        events, answers, self._unwritten, self._answers = self._unwritten, self._answers, [], []
        if events:
            self._is_writing = True
            done = partial(self._on_written, events, answers)
            self._journal.add(Write(self._table, self._stored, events, done))
        else:
            self._publish(events, answers)

    def _on_written(self, events: list[Event], answers: list[_Answer], stored: bool) -> None:
        self._is_writing = False
        if not stored:
            self.stop()
            return
        self._stored += len(events)
        self._publish(events, answers)
        self._tell_closed(events)
        self._caption(events)
        self._write()
        if isinstance(events[-1], Finished):
            self.stop()
            hub.nudge(topics.JUDGING)

    def _caption(self, events: list[Event]) -> None:
        if self._captioner is None or self._is_stopped:
            return
        self._captioner.hear(events)
        if self._state.is_over:
            self._captioner.hurry()
            for driver in self._drivers.values():
                driver.stop()

    def _publish(self, events: list[Event], answers: list[_Answer]) -> None:
        for seat, view in enumerate(self._views):
            frames = view.see(events)
            if driver := self._drivers.get(seat):
                driver.hear(frames)
                continue
            news = {
                "after": self._stored - len(events),
                "frames": numbered(frames),
                "answers": [(frame, refusal) for asker, frame, refusal in answers if asker == seat],
            }
            self._tell(seat, news)

    def _tell(self, seat: int, news: dict[str, Any]) -> None:
        news["length"] = self._stored
        hub.publish(topics.seat(self._table.occupants[seat].seat_id), news)

    def _tell_closed(self, events: list[Event]) -> None:
        """Someone who is still playing must hear nothing of another's verdict, on any socket."""
        closed = {event.seat for event in events if type(event) is Closed}
        if not (closed or (self._closed and any(type(event) is Captioned for event in events))):
            return
        self._closed |= closed
        for seat in self._closed:
            occupant = self._table.occupants[seat]
            if occupant.user_id is not None:
                topics.tell_result_changed(occupant.user_id, occupant.seat_id)
                if seat in closed:
                    topics.tell_tickets_changed(occupant.user_id)
