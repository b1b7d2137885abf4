"""The bench as anyone may see it, and as its operators do."""

from typing import Any

from games.bench import roster, standing
from games.bench.holds import Holds
from games.bench.models import Hold
from games.bench.roster import Seated
from games.judging import tallies
from games.judging.models import Backfill
from judges.protocol import NO_EVIDENCE, is_stranded, taken_by
from judges.scorecard import published
from turinggame.core import clock
from turinggame.core.answers import CHALLENGES, SPEECH

Json = dict[str, Any]

_TITLES = {name: challenge.title for name, challenge in CHALLENGES.items()} | {SPEECH.name: "Voice"}
_STRANDED = "Its model is not on disk, and this site is set to download nothing, so it is not asked."
_HELD_OUT = ("low", "high", "accused", "verdicts", "setting")


def for_anyone() -> Json:
    return {"judges": [_judge(seated) for seated in roster.everyone()], "notice": NO_EVIDENCE}


def for_operators() -> list[Json]:
    tallies.refresh_if_rested()
    used, holds, backfills = tallies.used_today(), Holds(), Backfill.objects.in_bulk()
    return [
        _judge(seated)
        | _settings(seated)
        | _condition(seated, used.get(seated.member.slug, 0), holds)
        | {"backfill": _backfill(backfills.get(seated.member.slug))}
        for seated in roster.everyone()
    ]


def _judge(seated: Seated) -> Json:
    judge, _ = seated.at_work()
    return {
        "slug": judge.slug,
        "name": judge.name,
        "about": getattr(judge, "about", ""),
        "outside": seated.is_outside,
        "version": judge.version,
        "retrained": judge is not seated.listed,
        "paused": seated.member.is_paused,
        "challenges": [_challenge(judge.slug, name) for name in _TITLES if name in taken_by(judge)],
    }


def _challenge(slug: str, challenge: str) -> Json:
    tally, held_out = standing.tally_of(slug, challenge), published.headline(slug, challenge)
    counts = ("given", "people", "machines", "trained_on", "abstained", "failed", "waiting")
    return {
        "challenge": challenge,
        "title": _TITLES[challenge],
        "site": {
            "right": tally.right,
            "accused": tally.accused / tally.people if tally.people else None,
            "provisional": not tally.is_enough,
            **{name: getattr(tally, name) for name in counts},
        },
        "scorecard": held_out and {"right": held_out["balanced"], **{n: held_out[n] for n in _HELD_OUT}},
    }


def _settings(seated: Seated) -> Json:
    member = seated.member
    endpoint = {"base_url": member.base_url, "model": member.model, "senses": member.senses}
    return {
        "daily_cap": member.daily_cap,
        "endpoint": endpoint | {"has_key": bool(member.sealed_key)} if seated.is_outside else None,
    }


def _condition(seated: Seated, used: int, holds: Holds) -> Json:
    member, waits_for = seated.member, None
    if member.is_paused:
        waits_for = Hold.PAUSED
    elif member.daily_cap is not None and used >= member.daily_cap:
        waits_for = Hold.CAP
    elif member.last_error and any(slug == member.slug for slug, _ in holds.outages):
        waits_for = Hold.OUTAGE
    at = member.last_error_at
    if any(is_stranded(seated.listed, challenge) for challenge in taken_by(seated.listed)):
        error = {"message": _STRANDED, "at": clock.iso(clock.utcnow().timestamp())}
        return {"waits_for": waits_for or Hold.OUTAGE, "used_today": used, "last_error": error}
    return {
        "waits_for": waits_for,
        "used_today": used,
        "last_error": at and {"message": member.last_error, "at": clock.iso(at.timestamp())},
    }


def _backfill(backfill: Backfill | None) -> Json | None:
    return {"state": backfill.state, "done": backfill.done, "total": backfill.total} if backfill else None
