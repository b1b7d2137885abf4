"""A round as a value, and what each event does to it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce

from games.rules.events import Asked, Captioned, Closed, Event, Finished, Said, Spoke, Started, VerdictOpened
from games.rules.formats import Format


@dataclass(frozen=True, slots=True)
class Setup:
    """What is fixed before the first event."""

    format: Format
    # For each seat, the name of its agent or questioner, or None for a person.
    agents: tuple[str | None, ...]
    kind: str = "public"
    may_be_rated: bool = True
    medium: str = "text"
    has_captions: bool = False
    # In a voice round, for each seat, the path under which it fetches what it hears.
    audio_paths: tuple[str, ...] = ()

    @property
    def is_spoken(self) -> bool:
        return self.medium == "voice"

    @property
    def is_labelled(self) -> bool:
        return self.kind in ("practice", "prove")

    @property
    def people(self) -> list[int]:
        return [seat for seat, agent in enumerate(self.agents) if agent is None]

    @property
    def agent(self) -> str | None:
        return next((agent for agent in self.agents if agent is not None), None)

    def is_human(self, seat: int) -> bool:
        return self.agents[seat] is None


@dataclass(frozen=True, slots=True)
class State:
    setup: Setup
    ends_at: float = 0.0
    verdicts_until: float = 0.0
    spoken: frozenset[int] = frozenset()
    may_judge: frozenset[int] = frozenset()
    closed: frozenset[int] = frozenset()
    finished: bool = False
    # Counted only in a format that limits them.
    messages: int = 0
    speech_seconds: float = 0.0
    # The clips whose captions are still to come.
    uncaptioned: frozenset[str] = frozenset()
    # While a question is open, when silence ends the round.
    answer_by: float | None = None

    @property
    def is_over(self) -> bool:
        """For everyone, though captions may be still to come."""
        return self.finished or (bool(self.uncaptioned) and not self.playing)

    @property
    def playing(self) -> list[int]:
        """The people who are still in the round."""
        return [seat for seat in self.setup.people if seat not in self.closed]

    @property
    def judging(self) -> list[int]:
        return [seat for seat in self.playing if self.setup.format.places[seat].judges]

    def has_exchange(self, judge: int) -> bool:
        return judge in self.spoken and self.spoken.issuperset(self.setup.format.places[judge].judges)


def apply(state: State, event: Event) -> State:
    if state.answer_by is not None and isinstance(event, Said | Spoke):
        state = replace(state, answer_by=None)
    match event:
        case Asked():
            return replace(state, answer_by=event.answer_by)
        case Said() if state.setup.format.messages:
            return replace(state, spoken=state.spoken | {event.seat}, messages=state.messages + 1)
        case Said():
            return state if event.seat in state.spoken else replace(state, spoken=state.spoken | {event.seat})
        case Spoke():
            return replace(
                state,
                spoken=state.spoken | {event.seat},
                messages=state.messages + bool(state.setup.format.messages),
                speech_seconds=state.speech_seconds + event.seconds,
                uncaptioned=state.uncaptioned | {event.clip} if state.setup.has_captions else frozenset(),
            )
        case Captioned():
            return replace(state, uncaptioned=state.uncaptioned - {event.clip})
        case Started():
            return replace(state, ends_at=event.ends_at, verdicts_until=event.verdicts_until)
        case VerdictOpened():
            return replace(state, may_judge=state.may_judge | {event.seat})
        case Closed():
            return replace(state, closed=state.closed | {event.seat})
        case Finished():
            return replace(state, finished=True)
    return state


def replay(setup: Setup, events: Iterable[Event]) -> State:
    return reduce(apply, events, State(setup))
