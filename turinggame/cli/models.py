"""`turinggame models`: lists, fetches, chooses, removes and serves the local models."""

import argparse
import os
import shutil
import signal
import time

from judges.voice.encoder import SETTING, Encoder
from turinggame.cli import listening, model_list
from turinggame.core.errors import SetupError
from turinggame.core.models.catalogue import LIGHT, NONE, VISION, Model, resolve
from turinggame.core.models.llama import start_server
from turinggame.core.models.progress import ProgressPrinter
from turinggame.core.models.store import ModelStore
from turinggame.core.speech import catalogue as speech
from turinggame.core.speech.store import SpeechStore

_NAMES = "light, large, tiny, the path of a .gguf file, or OWNER/REPO[/FILE.gguf] on Hugging Face"
_WHISPERS = "whisper-base, whisper-small, whisper-tiny, whisper:FOLDER or whisper:OWNER/REPO"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the list as JSON")
    parser.set_defaults(action=model_list.show)
    actions = parser.add_subparsers(metavar="ACTION")

    listing = actions.add_parser("list", help="show the models, their sizes and their state (the default)")
    listing.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON")

    fetch = actions.add_parser("fetch", help="download a model ahead of time, without choosing it")
    fetch.add_argument(
        "model",
        nargs="?",
        help=f"speech (all that voice needs), voice-judge (all that the voice judge needs), vision, {_NAMES};"
        f" {_WHISPERS}; by default the chosen one",
    )
    fetch.set_defaults(action=_fetch)

    use = actions.add_parser("use", help="download a model and choose it; a running site follows")
    use.add_argument("model", help=f"{NONE}, {_NAMES}; or for speech, whisper:{NONE}, {_WHISPERS}")
    use.set_defaults(action=_use)

    remove = actions.add_parser("remove", help="delete a downloaded model")
    remove.add_argument("model", help="the name that it was fetched by")
    remove.set_defaults(action=_remove)

    serve = actions.add_parser("serve", help="run a model as an OpenAI-compatible endpoint on this machine")
    serve.add_argument("model", nargs="?", help=f"vision, {_NAMES}; by default the chosen one, or else light")
    serve.add_argument(
        "--port", type=listening.port_number, default=8080, help="default: 8080; 0 takes any free port"
    )
    serve.add_argument("--key", type=_key, default="", help="a key that callers must give; by default none")
    serve.set_defaults(action=_serve)


def run(args: argparse.Namespace) -> None:
    if args.json and args.action is not model_list.show:
        raise SetupError("--json goes with `turinggame models list` only.")
    args.action(ModelStore(), args)


def _fetch(store: ModelStore, args: argparse.Namespace) -> None:
    if (args.model or "").lower() == "speech":
        _fetch_speech(SpeechStore())
        return
    if (args.model or "").lower() == "voice-judge":
        _fetch_voice_judge(SpeechStore())
        return
    store, model = (store, store.chosen()) if args.model is None else _placed(args.model)
    if model is None:
        raise SetupError("No model is chosen. Name one, as in `turinggame models fetch light`.")
    _download(store, model)
    print(f"{model.name} is at {store.path(model)}.")


def _fetch_speech(store: SpeechStore) -> None:
    for model in store.lacking():
        _download(store, model)
    print(f"The speech models are in {store.folder}.")


def _fetch_voice_judge(store: SpeechStore) -> None:
    for model in Encoder.chosen().needs:
        _download(store, model)
    print(f"The voice judge's models are in {store.folder}.")


def _use(store: ModelStore, args: argparse.Namespace) -> None:
    if args.model.lower() == NONE:
        store.choose(None)
        print("No local model will play.")
        return
    if args.model.lower() == speech.PREFIX + NONE:
        SpeechStore().choose(None)
        print("No local model will hear speech.")
        return
    store, model = _placed(args.model)
    if model.kind == "voice":
        raise SetupError("A voice is not chosen: each round draws one of them all.")
    if model.kind == "encoder":
        raise SetupError(f"An encoder is not chosen here. {SETTING} names the voice judge's.")
    if model == VISION:
        raise SetupError(f"{model.name} cannot chat. `turinggame models fetch vision` gets it for pictures.")
    # Fetched first, so that the model in use plays on meanwhile, and stays if this fails.
    _download(store, model)
    store.choose(model)
    role = "speech-to-text" if isinstance(store, SpeechStore) else "local"
    print(f"{model.name} is now the {role} model. A running site changes to it by itself.")


def _remove(store: ModelStore, args: argparse.Namespace) -> None:
    store, model = _placed(args.model)
    if model.kind == "file":
        raise SetupError(f"{model.source} is your own file, and was not downloaded. Delete it yourself.")
    # The default Whisper is chosen without anyone's asking, and comes again on first need.
    if model == store.chosen() and model != speech.BASE:
        raise SetupError(f"{model.name} is the chosen model. First choose another, or none.")
    if not (store.has(model) or store.downloads(model).exists()):
        raise SetupError(f"{model.name} is not on disk.")
    try:
        if store.path(model).is_dir():
            shutil.rmtree(store.path(model))
        for path in store.files(model):
            path.unlink(missing_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot delete {store.path(model)}: {error.strerror}.") from error
    shutil.rmtree(store.downloads(model), ignore_errors=True)
    print(f"{model.name} is deleted.")


def _serve(store: ModelStore, args: argparse.Namespace) -> None:
    if args.model and speech.resolve(args.model):
        raise SetupError(
            "Only a language or vision model can be served. A site runs its speech models itself."
        )
    model = (store.chosen() or LIGHT) if args.model is None else _named(args.model)
    # llama.cpp would not say that the port was the trouble, and would find out after the download.
    with listening.bind("127.0.0.1", args.port):
        _download(store, model)
    if hasattr(os, "nice"):
        # A site on this machine comes first.
        os.nice(10)
    server = start_server(store.path(model), model.slug, args.key, args.port, store.projector(model))
    # The system ends it at once, where a clean stop would wait for the reply being written.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_DFL)
    print(
        f"{model.name} is served by llama.cpp. Ctrl-C stops it.\n"
        f"Base URL: {server.listening_address}/v1\n"
        f"Model:    {model.slug}\n"
        f"Key:      {'the one that you gave' if args.key else 'none'}\n"
        "A site on this machine can call it for an operator's agents, or for anyone's with"
        " TURINGGAME_ALLOW_PRIVATE_ENDPOINTS=1.",
        flush=True,
    )
    while True:
        time.sleep(3600)


def _key(text: str) -> str:
    if not (text.isascii() and text.isprintable()) or " " in text:
        raise argparse.ArgumentTypeError("a key has only ASCII letters, digits and signs, and no spaces")
    return text


def _placed(name: str) -> tuple[ModelStore, Model]:
    """The model, and the store that it belongs in."""
    model = speech.resolve(name)
    return (SpeechStore(), model) if model else (ModelStore(), _named(name))


def _named(name: str) -> Model:
    from turinggame.core.models.download import with_filename

    return with_filename(resolve(name))


def _download(store: ModelStore, model: Model) -> None:
    from turinggame.core.models.download import fetch
    from turinggame.core.speech.download import fetch as fetch_speech

    printer = ProgressPrinter(model.name)
    try:
        if isinstance(store, SpeechStore):
            fetch_speech(store, model, printer)
        else:
            fetch(store, model, printer)
    finally:
        printer.close()
