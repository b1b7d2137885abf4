"""The AI verdicts on a trial's item. A judge was given all of it, and the player may have had only a part."""

import re
from dataclasses import dataclass
from typing import Any

from games.judging.models import ItemVerdict
from games.live import results
from games.live.explaining import Shown, Spoken, Written
from games.recorded import drawing, showing
from games.recorded.decks import DECKS
from games.recorded.models import Trial
from games.recorded.speech import excerpts, matching
from judges import bench
from turinggame.core import recordings
from turinggame.core.answers import CONVERSATION, SPOKEN
from turinggame.core.errors import Conflict

Json = dict[str, Any]

_QUOTED = re.compile('["“]([^"”]+)["”]')


@dataclass(frozen=True)
class Seen:
    """What a trial showed."""

    # By the speakers' stored letters.
    turns: dict[str, Shown]
    words: str
    is_whole: bool


def verdicts_of(trial: Trial) -> list[Json]:
    if trial.answered_at is None:
        raise Conflict("Give your own verdict first.", "not_revealed")
    rows = ItemVerdict.objects.filter(side__verdicts__trial=trial).select_related("side").order_by("pk")
    seen = _seen_in(trial) if rows else None
    verdicts = [_verdict_json(trial, verdict, seen) for verdict in rows]
    return sorted(verdicts, key=lambda verdict: verdict["about"])


def _verdict_json(trial: Trial, verdict: ItemVerdict, seen: Seen | None) -> Json:
    speaker = verdict.side.speaker
    shown = results.explained(
        verdict, showing.letter(trial, speaker), seen.turns.get(speaker, ()) if seen else ()
    )
    return shown | {
        "reason": shown["reason"] if seen and _keeps_to(seen, verdict) else None,
        "saw_more": bool(seen and not seen.is_whole),
    }


def _keeps_to(seen: Seen, verdict: ItemVerdict) -> bool:
    """A built-in judge puts a witness's words in quotes. A language model may retell any of them."""
    if seen.is_whole:
        return True
    is_built_in = any(judge.slug == verdict.judge for judge in bench.installed())
    quotes = _QUOTED.findall(verdict.reason or "")
    return is_built_in and all(quote.lower() in seen.words.lower() for quote in quotes)


def _seen_in(trial: Trial) -> Seen | None:
    """None once the item is erased or withdrawn."""
    item = trial.item
    if item is None or item.answer is None or not drawing.is_in_play(item.pk):
        return None
    if item.deck in SPOKEN:
        return _heard_in(trial, recordings.read(item.answer))
    challenge, answer = DECKS[item.deck], showing.answer_json(item, trial.size)
    is_whole = answer == showing.answer_json(item, challenge.size(challenge.read(item.answer)))
    if challenge is CONVERSATION:
        turns: dict[str, Shown] = {
            speaker: [Written(message["text"]) for message in answer if message["speaker"] == speaker]
            for speaker in "AB"
        }
        return Seen(turns, "\n".join(message["text"] for message in answer), is_whole)
    return Seen({"A": [Written(answer)]} if isinstance(answer, str) else {}, str(answer), is_whole)


def _heard_in(trial: Trial, recording: recordings.Recording) -> Seen:
    turns, excerpt = matching.turns_of(recording.spans), excerpts.answer_json(trial)
    start, seconds = turns[trial.start].start, excerpt["seconds"]
    heard: dict[str, Shown] = {
        speaker: [
            Spoken(excerpt["audio"], turn.start - start, min(seconds, turn.end - start))
            for turn in turns
            if turn.speaker == speaker
        ]
        for speaker in "AB"
    }
    words = "\n".join(said["text"] for said in excerpts.reveal_json(trial, is_in_play=True)["words"])
    return Seen(heard, words, is_whole=trial.start == 0 and start + seconds >= turns[-1].end)
