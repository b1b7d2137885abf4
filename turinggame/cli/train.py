"""`turinggame train`: makes a trained judge's weights from the public data."""

import argparse
import asyncio
from importlib.util import find_spec
from pathlib import Path

from judges import families
from turinggame.core.errors import SetupError
from turinggame.core.models.progress import say


def configure(parser: argparse.ArgumentParser) -> None:
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="train, from the folder of public data that docs/judge-data.md lays out",
    )
    job.add_argument(
        "--interview", type=int, metavar="N", help="record N more chats of the chosen local model, and stop"
    )
    parser.add_argument(
        "--judge", choices=("ngram", *families.TRAINED), default="ngram", help="default: ngram"
    )
    parser.add_argument(
        "--chats", type=Path, metavar="DIR", help="the local models' chats; default: the ones that ship"
    )
    parser.add_argument(
        "--out", type=Path, default=Path("weights.npz"), metavar="FILE", help="default: weights.npz"
    )
    parser.add_argument("--quick", action="store_true", help="do not train again with each corpus left out")
    parser.add_argument("--test-only", action="store_true", help="with --interview: never train on these")


def run(args: argparse.Namespace) -> None:
    if not (find_spec("sklearn") and find_spec("chitchat_dataset")):
        raise SetupError('Training needs the `train` extra. In the clone, run: pip install ".[train]"')
    if args.interview is None:
        _train(args)
    else:
        asyncio.run(_interview(args))


def _train(args: argparse.Namespace) -> None:
    if args.test_only:
        raise SetupError("--test-only goes with --interview.")
    if not args.data.is_dir():
        raise SetupError(
            f"There is no folder {args.data}. docs/judge-data.md lists the data that goes in it."
        )
    if args.out.is_dir() or not args.out.parent.is_dir():
        raise SetupError(f"--out must name a file in a folder that exists, not {args.out}.")
    if args.judge == "ngram":
        _train_ngram(args)
    elif args.chats or args.quick:
        raise SetupError("--chats and --quick go with the n-gram judge.")
    else:
        families.training_of(args.judge).train(args.data, args.out, say)
    say(f"Wrote {args.out}")


def _train_ngram(args: argparse.Namespace) -> None:
    from judges.training import chitchat, fitting, interviews, local_chats, public, report, saving, scoring

    say("Reading chats")
    local = local_chats.sources(args.chats or local_chats.SHIPPED_CHATS)
    if args.chats and not local:
        raise SetupError(f"There are no chats in {args.chats}. Record some with --interview.")
    published = public.sources(args.data)
    people = chitchat.sources(chitchat.load())
    sources = [*people, *published, asyncio.run(interviews.eliza(people[0])), *local]
    say("Training")
    model = fitting.fit(sources)
    if not args.quick:
        say("Training again without each corpus, which takes a few minutes")
    without = {} if args.quick else fitting.fit_without_each_corpus(sources)
    say("Scoring")
    scores = scoring.scores(model, sources, without)
    saving.save(args.out, model, sources, scores)
    print(report.accuracy_table(scores["accuracy"]), report.calibration_table(scores), sep="\n\n")


async def _interview(args: argparse.Namespace) -> None:
    if args.interview < 1:
        raise SetupError("--interview takes a number of chats, 1 or more.")
    from agents.local.recipe import load_recipe
    from agents.local.witness import LocalWitness
    from judges.training import chitchat, local_chats
    from turinggame.core.models.catalogue import from_catalogue
    from turinggame.core.models.supervisor import running_model

    with running_model() as status:
        path = (args.chats or local_chats.SHIPPED_CHATS) / f"{status.slug}.jsonl"
        ours = from_catalogue(status.slug)
        records = local_chats.record_more(
            path,
            LocalWitness(status),
            model=ours.name if ours else status.slug,
            recipe=load_recipe().digest,
            people=chitchat.sources(chitchat.load())[0],
            parts=("test",) if args.test_only else local_chats.USUAL_PARTS,
        )
        for done in range(1, args.interview + 1):
            await anext(records)
            say(f"Chat {done} of {args.interview} is in {path}")
