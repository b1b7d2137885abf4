"""The local model's place on the roster."""

import asyncio
import time
from collections.abc import Callable

from agents.builtin import Builtin, Condition
from agents.local.recipe import load_recipe
from agents.models import AgentVersion
from agents.versions import Identity
from agents.witness import Conversation, Witness, WitnessError
from turinggame.core import config
from turinggame.core.errors import SetupError
from turinggame.core.models.catalogue import LARGE, LIGHT, TINY, Model, size_in_words
from turinggame.core.models.progress import Step
from turinggame.core.models.store import ModelStore, Status

# A round that outlived its server waits this long for the model to start again.
_RESTART_SECONDS = 30


class LocalBuiltin(Builtin):
    weight = 4.0

    def __init__(self, store: ModelStore, model: Model) -> None:
        self._store, self._model = store, model

    @property
    def identity(self) -> Identity:
        model = self._model
        setup = {
            "revision": model.revision,
            "quantization": model.quantization,
            "recipe": load_recipe().digest,
        }
        return Identity(model.slug, model.name, "local", setup)

    def prepare(self, version: AgentVersion) -> None:
        self._store.set_warm_prompt(load_recipe().preamble)

    def condition(self, version: AgentVersion) -> Condition:
        status = self._status()
        return Condition(status.state, status.detail, status.progress, status.places)

    def witness(self, version: AgentVersion) -> Witness:
        from agents.local.witness import LocalWitness

        # The first one is slow to make, and here that holds up no round.
        LocalWitness(self._status())
        return _Supervised(self._status, LocalWitness)

    def _status(self) -> Status:
        model = self._model
        if status := self._store.status(model):
            return status
        if self._store.playing() != model:
            return Status(model.slug, model.revision, "failed", f"{model.name} no longer plays here.")
        return Status(model.slug, model.revision, "loading", Step("starting").sentence(model.name))


class _Supervised:
    """Looks the model process up for each reply, since each of its lives has another port and key."""

    def __init__(self, status: Callable[[], Status], connect: Callable[[Status], Witness]) -> None:
        self._status, self._connect = status, connect

    async def reply(self, conversation: Conversation) -> str:
        until = time.monotonic() + _RESTART_SECONDS
        while (status := await asyncio.to_thread(self._status)).state != "ready":
            if status.state == "failed" or status.progress is not None or time.monotonic() > until:
                raise WitnessError(status.detail)
            await asyncio.sleep(0.25)
        return await self._connect(status).reply(conversation)


def local_builtin() -> LocalBuiltin | None:
    store = ModelStore()
    return LocalBuiltin(store, model) if (model := store.playing()) else None


def describe_local() -> list[str]:
    store = ModelStore()
    try:
        model = store.chosen()
    except SetupError as error:
        return [f"No local model plays. {error.message}"]
    if model is None:
        return [f"No local model is chosen. To add one: {config.command()} models use light"]
    size = f" ({size_in_words(model.download_bytes)})" if model.download_bytes else ""
    if store.has(model):
        lines = [f"The local model is {model.name}."]
    elif model.kind == "file":
        return [f"The local model cannot play, because there is no file at {model.source}."]
    elif config.offline():
        return [f"No local model plays: {model.name}{size} is not on disk, and TURINGGAME_OFFLINE is set."]
    else:
        lines = [
            f"{model.name}{size} downloads in the background, and the site plays meanwhile."
            f" To do without: {config.command()} models use none"
        ]
    if model in (LIGHT, TINY):
        larger = f"{LARGE.name} ({size_in_words(LARGE.download_bytes)})"
        lines.append(f"{larger} plays better. To change to it: {config.command()} models use large")
    return lines
