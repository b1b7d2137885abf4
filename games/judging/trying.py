"""Tries an operator's judge on a made-up exhibit for each of its senses."""

import asyncio
import time
from typing import Any

from games.bench import hearing, samples
from games.bench.roster import Seated
from games.judging import operating
from judges.protocol import NotNow, Opinion
from judges.zeroshot.errors import NoVerdict
from turinggame.core.answers import COLOR, CONVERSATION, SPEECH
from turinggame.core.db import Lane, in_db

_TRIED_ON = {"text": CONVERSATION.name, "pictures": COLOR.name, "audio": SPEECH.name}

_trying = Lane("trying judges", threads=len(_TRIED_ON))


async def try_out(seated: Seated) -> dict[str, Any]:
    senses = [sense for sense in _TRIED_ON if sense in seated.member.senses]
    checks = await asyncio.gather(*(_trying(_check, seated, sense) for sense in senses))
    is_ok = all(check["ok"] for check in checks)
    if is_ok:
        await in_db(operating.try_again_now, seated.member.slug)
    return {"ok": is_ok, "checks": checks}


def _check(seated: Seated, sense: str) -> dict[str, Any]:
    began, p_human = time.monotonic(), None
    try:
        hearing.check_key(seated)
        answer = seated.listed.judge(samples.of(_TRIED_ON[sense]))
        detail, p_human = answer.reason, answer.p_human if isinstance(answer, Opinion) else None
    except (NotNow, NoVerdict) as failure:
        detail = str(failure)
    seconds = round(time.monotonic() - began, 2)
    return {
        "sense": sense,
        "ok": p_human is not None,
        "p_human": p_human,
        "detail": detail,
        "seconds": seconds,
    }
