"""The judge whose verdict is a sum of traits, for typed chats and for speech."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from judges.exhibits import Answered, Exhibit, challenge_of
from judges.learning import Example
from judges.protocol import Abstention, Opinion
from judges.trained import TrainedJudge
from turinggame.core.answers import CONVERSATION, SPEECH
from turinggame.core.errors import SetupError

if TYPE_CHECKING:
    from judges.traits.model import Model

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.npz")
PRECOMPUTED = "precomputed"


class TraitJudge(TrainedJudge):
    slug = "traits"
    name = "Trait judge"
    about = "Scores traits such as fillers, rhythm and breath from 1 to 5, and adds them up to a verdict."
    takes = frozenset({CONVERSATION.name, SPEECH.name})
    code_version = 2

    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        super().__init__(weights)

    @cached_property
    def _models(self) -> dict[str, "Model"]:
        # A web process lists the judges without paying for numpy.
        from judges.traits import model

        if self.card.get("encoder") == PRECOMPUTED:
            raise SetupError(
                f"{self._weights} was trained on precomputed features. Use `turinggame traits score` with it."
            )
        return model.load(self._weights)

    def judge(self, exhibit: Exhibit, /) -> Opinion | Abstention:
        from judges.traits import measuring, opinions

        if isinstance(exhibit, Answered) or (challenge := challenge_of(exhibit)) not in self._models:
            return Abstention(f"This judge was not trained for the {challenge_of(exhibit)} challenge.")
        return opinions.opinion(self._models[challenge], measuring.measured(exhibit), self.card["encoder"])

    def learn(self, examples: Sequence[Example], out: Path) -> None:
        from judges.traits import encoders, model, rating_fit, verdict_fit

        models, agreements = dict(self._models), dict(self.card.get("agreements", {}))
        for challenge, earlier in self._models.items():
            if not (given := [each for each in examples if challenge_of(each.exhibit) == challenge]):
                continue
            sample = encoders.sample_of(given, self.card["encoder"], len(earlier.features.mean))
            sample = sample.only(sample.is_judged)
            # The verdict is fitted again whenever a trait is, and that takes both kinds.
            if sample.has_both_kinds:
                taught, agreed = rating_fit.taught(earlier, sample)
                is_monotone = self.card["is_monotone"]
                models[challenge] = verdict_fit.adjusted(taught, earlier, sample, is_monotone=is_monotone)
                agreements[challenge] = agreements.get(challenge, {}) | agreed
        # People's figures were on the earlier scales.
        changes = {"agreements": agreements, "learnt_from": self.version, "people": {}}
        model.save(out, models, self.card | changes)
