"""Any OpenAI-compatible model as a judge."""

import asyncio
from collections.abc import Set
from functools import cached_property

from agents.adapters.endpoint import Endpoint
from agents.digest import digest
from judges.benchmark.zero_shot_prompts import TASK_WORDING
from judges.exhibits import Exhibit, challenge_of
from judges.protocol import PROTOCOL_VERSION, Abstention, Opinion
from judges.zeroshot import asking, rubric
from judges.zeroshot.server import Server
from turinggame.core.answers import CONVERSATION, SPEECH, TASKS, WORD
from turinggame.core.errors import Invalid
from turinggame.core.outbound import Reach

# The challenges that each lets a model judge.
SENSES = {
    "text": (CONVERSATION.name, WORD.name),
    "pictures": tuple(name for name, task in TASKS.items() if task.has_picture),
    "audio": (SPEECH.name,),
}
SECONDS = 60

# Rises with any change to this package, other than to the rubric, that could alter an answer.
_CODE_VERSION = 1


class ZeroShotJudge:
    """Keep one for each model, since it remembers what its server takes.

    `seconds` limits one verdict, and `most_calls` all the calls that this object ever makes.
    """

    protocol = PROTOCOL_VERSION
    # A model that hears a clip needs no transcript of it.
    uses_words = False

    def __init__(
        self,
        *,
        slug: str,
        name: str,
        base_url: str,
        model: str,
        api_key: str = "",
        senses: Set[str] = frozenset({"text"}),
        allow_private: bool = False,
        seconds: float = SECONDS,
        most_calls: int | None = None,
    ) -> None:
        if not senses or not set(senses) <= SENSES.keys():
            raise Invalid(f"A judge's senses are one or more of {', '.join(SENSES)}.")
        self.slug, self.name, self.model, self.senses = slug, name, model, frozenset(senses)
        self.takes = frozenset(challenge for sense in senses for challenge in SENSES[sense])
        self.about = f"The model {model}, asked for its verdict with no training or examples."
        reach: Reach = "private" if allow_private else "global"
        self._server = Server(Endpoint(base_url, model, api_key, seconds, reach=reach), most_calls)
        self._seconds = seconds

    @cached_property
    def version(self) -> str:
        challenges = sorted(challenge for taken in SENSES.values() for challenge in taken)
        prompts = [(rubric.instructions(each), rubric.response_format(each)) for each in challenges]
        return f"{_CODE_VERSION}-{digest(self.model, prompts, rubric.CLOSING, TASK_WORDING)[:10]}"

    def judge(self, exhibit: Exhibit, /) -> Opinion | Abstention:
        """It blocks, so call it off the event loop. Raises NotNow, or NoVerdict."""
        if (challenge := challenge_of(exhibit)) not in self.takes:
            sense = next(sense for sense, taken in SENSES.items() if challenge in taken)
            return Abstention(f"This judge's model is not set up for {sense}.")
        return asyncio.run(asking.verdict(self._server, exhibit, self._seconds))
