"""Which answers the task judges pass over, in training and in play alike."""

import re

from judges.exhibits import Answered
from judges.protocol import Abstention
from judges.text.english import UNKNOWN, rank
from turinggame.core.answers import FREE_VIEWING, WORD

_FEWEST_LOOKS = 4
_LEAST_ENGLISH_SHARE = 0.5


def objection_to(answered: Answered) -> Abstention | None:
    task = answered.task
    if task == FREE_VIEWING:
        is_short = answered.task.size(answered.answer) < _FEWEST_LOOKS
        return Abstention(f"It takes {_FEWEST_LOOKS} looks or more to judge gaze.") if is_short else None
    said = " ".join(task.words(answered.answer))
    # One rare word is no sign of another language, where its cue is English.
    words = re.findall(
        r"\w+", f"{said} {answered.stimulus.key if task == WORD else ''}".lower().replace("'", "")
    )
    english = sum(word.isdigit() or rank(word) < UNKNOWN for word in words)
    if not re.search("[a-z0-9]", said) or english < _LEAST_ENGLISH_SHARE * len(words):
        return Abstention("Too little of the answer is English, the only language this judge knows.")
    return None
