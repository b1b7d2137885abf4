"""Takes one file after another to its judge. Whatever goes wrong with one, the next is still judged."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from judges import bench
from judges.exhibits import Exhibit, Speech, challenge_of
from judges.files import reading
from judges.files.captions import Captioner
from judges.files.errors import NothingToJudge
from judges.protocol import Abstention, Judge, NotNow, Opinion, taken_by
from judges.zeroshot.errors import NoVerdict
from turinggame.cli.agents.terminal import note
from turinggame.cli.judge.arguments import ZERO_SHOT
from turinggame.core.answers import CONVERSATION, SPEECH
from turinggame.core.errors import GameError

Status = Literal["judged", "unreadable", "empty", "no_judge", "abstained", "not_now", "failed"]

# A judge that asks for a wait up to this long gets it, once for each file.
_LONGEST_WAIT = 20
# After so many files in a row that a judge put off, it is asked no more.
_PATIENCE = 3
_KINDS = {CONVERSATION.name: "transcripts", SPEECH.name: "audio"}


@dataclass(frozen=True, slots=True)
class Finding:
    file: str
    status: Status
    reason: str
    judge: Judge | None = None
    exhibit: Exhibit | None = None
    opinion: Opinion | None = None


class Sitting:
    """One run. Each judge, and Whisper, is loaded once for all of its files."""

    def __init__(self, judge: Judge | None, transcribes: bool) -> None:
        self._judge = judge
        self._captioner = Captioner(note) if transcribes else None
        # By slug, since that judge last answered.
        self._put_off: dict[str, list[str]] = {}

    def finding(self, file: str) -> Finding:
        try:
            exhibit = reading.read(Path(file))
        except GameError as error:
            return Finding(
                file, "empty" if isinstance(error, NothingToJudge) else "unreadable", error.message
            )
        except Exception as error:
            return Finding(file, "unreadable", f"The file could not be read: {_cause(error)}")
        challenge = challenge_of(exhibit)
        judge = self._judge or bench.default_for(challenge)
        if judge is None:
            reason = f"No built-in judge takes {_kind(challenge)} yet. Try --judge {ZERO_SHOT}."
            return Finding(file, "no_judge", reason)
        try:
            return self._judged(file, judge, exhibit)
        except (NoVerdict, GameError) as error:
            return Finding(file, "failed", str(error), judge)
        except Exception as error:
            return Finding(file, "failed", f"The judge {judge.slug} failed: {_cause(error)}", judge)

    def _judged(self, file: str, judge: Judge, exhibit: Exhibit) -> Finding:
        if (challenge := challenge_of(exhibit)) not in taken_by(judge):
            other = bench.default_for(challenge)
            advice = f"Try --judge {other.slug if other else ZERO_SHOT}."
            reason = f"The judge {judge.slug} does not take {_kind(challenge)}. {advice}"
            return Finding(file, "no_judge", reason, judge)
        put_off = self._put_off.setdefault(judge.slug, [])
        if len(put_off) >= _PATIENCE:
            return Finding(
                file, "not_now", f"Not asked, after {_PATIENCE} files in a row: {put_off[-1]}", judge
            )
        if isinstance(exhibit, Speech) and self._captioner and getattr(judge, "uses_words", True):
            exhibit = self._captioner.with_words(exhibit)
        try:
            answer = _asked(judge, exhibit)
        except NotNow as delay:
            put_off.append(delay.reason)
            return Finding(file, "not_now", delay.reason, judge)
        put_off.clear()
        if isinstance(answer, Abstention):
            return Finding(file, "abstained", answer.reason, judge)
        if not 0 <= answer.p_human <= 1:
            raise NoVerdict(f"The judge {judge.slug} gave {answer.p_human}, which is no probability.")
        return Finding(file, "judged", answer.reason, judge, exhibit, answer)


def _asked(judge: Judge, exhibit: Exhibit) -> Opinion | Abstention:
    try:
        return judge.judge(exhibit)
    except NotNow as delay:
        if delay.seconds is None or delay.seconds > _LONGEST_WAIT:
            raise
        note(f"{delay.reason} Waiting {delay.seconds:.0f} s.")
        time.sleep(delay.seconds)
    return judge.judge(exhibit)


def _kind(challenge: str) -> str:
    return _KINDS.get(challenge, f"answers to the task {challenge}")


def _cause(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"[:200]
