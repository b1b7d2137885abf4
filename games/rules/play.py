"""The rules of play: which events follow from a command. A refusal is raised, and changes nothing."""

from games.rules.commands import (
    Ask,
    Caption,
    Command,
    Finish,
    GiveVerdict,
    Leave,
    ReportFailure,
    Say,
    Speak,
    Tick,
)
from games.rules.events import (
    AgentFailed,
    Asked,
    Captioned,
    Closed,
    Ending,
    Event,
    Finished,
    Judged,
    Revealed,
    Said,
    Spoke,
    VerdictOpened,
)
from games.rules.formats import Place
from games.rules.state import State, apply
from turinggame.core.errors import Conflict, Forbidden, Invalid

# A turn begun before time has this much longer to arrive and pass the pipeline.
OVERTIME_SECONDS = 5

_ENDING_FOR_WITNESS: dict[Ending, Ending] = {
    "verdict": "judged",
    "left": "judge_left",
    "no_verdict": "no_verdict",
}


def decide(state: State, command: Command, now: float) -> list[Event]:
    if isinstance(command, Tick):
        return _tick(state, now)
    if isinstance(command, Caption):
        return _caption(state, command, now)
    if state.is_over or command.seat in state.closed or now >= state.verdicts_until:
        raise round_is_over()
    match command:
        case Say():
            return _say(state, command, now)
        case Speak():
            return _speak(state, command, now)
        case GiveVerdict():
            return _give_verdict(state, command, now)
        case Leave() if state.setup.format.questions:
            return [Closed(now, command.seat, "left", command.id), *_finished(state, now)]
        case Leave():
            return _close(state, Closed(now, command.seat, "left", command.id))
        case Ask():
            return _ask(state, command, now)
        case Finish():
            return _finish_questioning(state, command, now)
        case ReportFailure():
            failed = AgentFailed(now, command.seat, command.cause, command.sentence)
            return [failed, *_finish(state, "agent_failed", now)] if state.setup.format.messages else [failed]


def next_deadline(state: State) -> float | None:
    """When a Tick will next cause something."""
    if state.is_over:
        return None
    if state.answer_by is not None:
        return state.answer_by
    return state.verdicts_until if state.may_judge.issuperset(state.judging) else state.ends_at


def round_is_over() -> Conflict:
    return Conflict("This round is over for you.", "closed")


def not_a_voice_round() -> Invalid:
    return Invalid("This is a text round, so it takes `say`, and no speech.", "wrong_medium")


def _time_is_up() -> Conflict:
    return Conflict("Time is up, so that was not sent.", "time_up")


def _say(state: State, say: Say, now: float) -> list[Event]:
    if state.setup.is_spoken:
        raise Invalid("This is a voice round, so it takes `speak`, and no text.", "wrong_medium")
    if now >= state.ends_at:
        raise _time_is_up()
    said = Said(now, say.seat, say.text, _addressee(state.setup.format.places[say.seat], say.to), say.id)
    if state.messages + 1 == state.setup.format.messages:
        return [said, *_finish(state, "played", now)]
    if say.seat in state.spoken:
        return [said]
    return [said, *_open_after_exchange(apply(state, said), now)]


def _speak(state: State, speak: Speak, now: float) -> list[Event]:
    format = state.setup.format
    if not state.setup.is_spoken:
        raise not_a_voice_round()
    if speak.began_at >= state.ends_at or now >= state.ends_at + OVERTIME_SECONDS:
        raise _time_is_up()
    to = _addressee(format.places[speak.seat], speak.to)
    spoke = Spoke(now, speak.seat, speak.clip, speak.seconds, to, speak.id)
    after = apply(state, spoke)
    if format.messages and (
        after.speech_seconds >= format.speech_seconds or after.messages == 2 * format.messages
    ):
        return [spoke, *_finish(after, "played", now)]
    return [spoke, *_open_after_exchange(after, now)]


def _caption(state: State, caption: Caption, now: float) -> list[Event]:
    """It comes whether or not its speaker is still there, as its absence would show that they had gone."""
    if caption.clip not in state.uncaptioned:
        return []
    captioned = Captioned(now, caption.seat, caption.clip, caption.text)
    return [captioned, *_finished(apply(state, captioned), now)] if state.is_over else [captioned]


def _ask(state: State, ask: Ask, now: float) -> list[Event]:
    """It is text where the site cannot speak, in a voice round too."""
    if ask.is_nudge and state.answer_by is None:
        return []
    asked = Asked(now, ask.seat, ask.number, min(ask.answer_by, state.ends_at))
    if ask.clip is None:
        return [Said(now, ask.seat, ask.text), asked]
    return [Spoke(now, ask.seat, ask.clip, ask.seconds), Captioned(now, ask.seat, ask.clip, ask.text), asked]


def _finish_questioning(state: State, finish: Finish, now: float) -> list[Event]:
    format = state.setup.format
    if not format.questions:
        raise Invalid("Only a round of the format `prove` takes `finish`.", "wrong_format")
    if not state.spoken.issuperset(format.witnesses):
        raise Conflict("Answer a question first, so that there is something to judge.", "too_early")
    reason: Ending = "answered" if format.places[finish.seat].asks else "finished"
    return _hand_to_judges(state, reason, now, finish.id)


def _hand_to_judges(state: State, reason: Ending, now: float, command: str | None = None) -> list[Event]:
    """Someone who never answered has no verdict to be shown."""
    (witness,) = state.setup.format.witnesses
    revealed = [Revealed(now, witness, rated=False)] if witness in state.spoken else []
    return [*revealed, Closed(now, witness, reason, command), *_finished(state, now)]


def _open_after_exchange(state: State, now: float) -> list[Event]:
    return _open_verdicts(state, [seat for seat in state.judging if state.has_exchange(seat)], now)


def _addressee(place: Place, name: str | None) -> int | None:
    if name is None:
        return None
    if not place.picks:
        raise Invalid("Only a three-party judge may set `to`.", "malformed")
    return _witness_named(place, name, "to")


def _witness_named(place: Place, name: str | None, field: str) -> int:
    seat = place.seat_named(name)
    if seat is None:
        raise Invalid(f"`{field}` must be {' or '.join(place.names.values())}.", "malformed")
    return seat


def _open_verdicts(state: State, judges: list[int], now: float) -> list[Event]:
    return [VerdictOpened(now, seat, state.verdicts_until) for seat in judges if seat not in state.may_judge]


def _give_verdict(state: State, verdict: GiveVerdict, now: float) -> list[Event]:
    seat, place = verdict.seat, state.setup.format.places[verdict.seat]
    if not place.judges:
        raise Forbidden("A witness gives no verdict.", "not_a_judge")
    witness, human = _call(place, verdict)
    if seat not in state.may_judge:
        raise Conflict("A verdict can be given once everyone has spoken, or at time.", "too_early")
    rated = state.setup.may_be_rated and state.has_exchange(seat)
    return [
        Judged(now, seat, witness, human, verdict.confidence, verdict.reason, verdict.id),
        Revealed(now, seat, rated, correct=human == state.setup.is_human(witness)),
        *(Revealed(now, other, rated) for other in _left_without_judge(state, seat)),
        *_close(state, Closed(now, seat, "verdict")),
    ]


def _call(place: Place, verdict: GiveVerdict) -> tuple[int, bool]:
    if place.picks:
        return _witness_named(place, verdict.pick, "pick"), True
    if verdict.human is None:
        raise Invalid("`human` must be true or false.", "malformed")
    return place.judges[0], verdict.human


def _left_without_judge(state: State, leaver: int) -> list[int]:
    return [seat for seat in state.playing if seat != leaver] if state.judging == [leaver] else []


def _close(state: State, closed: Closed) -> list[Event]:
    """The round goes on for any other judge, who is told nothing."""
    if state.judging != [closed.seat]:
        return [closed]
    reason = _ENDING_FOR_WITNESS[closed.reason]
    witnesses = [Closed(closed.at, seat, reason) for seat in _left_without_judge(state, closed.seat)]
    return [closed, *witnesses, *_finished(state, closed.at)]


def _tick(state: State, now: float) -> list[Event]:
    if state.is_over or now < (state.answer_by or state.ends_at):
        return []
    if state.setup.format.questions:
        return _hand_to_judges(state, "silence" if now < state.ends_at else "time_up", now)
    if now < state.verdicts_until:
        return _open_verdicts(state, state.judging, now)
    return _finish(state, "time_up" if state.setup.format.messages else "no_verdict", now)


def _finish(state: State, reason: Ending, now: float) -> list[Event]:
    return [*(Closed(now, seat, reason) for seat in state.playing), *_finished(state, now)]


def _finished(state: State, now: float) -> list[Event]:
    """The log stays open for captions, so that they reach the result, whichever process has the round."""
    return [] if state.uncaptioned else [Finished(now)]
