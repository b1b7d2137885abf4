"""What is sent to a model's server, and what comes back."""

from dataclasses import dataclass, field

from turinggame.core.outbound import Reach


@dataclass(frozen=True, slots=True)
class Endpoint:
    # With any /v1.
    base_url: str
    model: str
    key: str = field(default="", repr=False)
    seconds: float = 30
    # Whether the operator's proxy and OPENAI_* headers go with the call, which suits only their own provider.
    uses_environment: bool = False
    # Where an owner's address may lead. None is for the site's own servers and the operator's.
    reach: Reach | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    """The model's words, not yet cleaned."""

    text: str
    # The token limit ended it, perhaps in the middle of a word.
    cut: bool = False
    tokens: int = 0
    # What the server sent apart from the text.
    reasoning: str = ""
    # Why no judge may see the text. Cleaning raises it, so that the tokens can be counted first.
    fault: str = ""
    # The server's own name for the model that answered.
    model: str = field(default="", compare=False)
