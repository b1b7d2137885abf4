"""`turinggame traits`: the rubric, ratings by a model, and a trait judge trained on your own data."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from judges.exhibits import Answered, Speech
from judges.protocol import NO_EVIDENCE, NotNow
from judges.traits.catalogue import NOT_MEASURED, SOURCE_NAMES, TRAITS
from judges.traits.judge import PRECOMPUTED
from judges.traits.rubric import rubric
from judges.weights import read_card
from turinggame.core.errors import Invalid, SetupError
from turinggame.core.transcript import Transcript

if TYPE_CHECKING:
    from agents.adapters.endpoint import Endpoint
    from judges.traits.own_data import Result

_SECONDS = 120


def configure(parser: argparse.ArgumentParser) -> None:
    jobs = parser.add_subparsers(metavar="JOB", required=True)

    def add(
        name: str, job: Callable[[argparse.Namespace], int | None], summary: str
    ) -> argparse.ArgumentParser:
        added = jobs.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        added.set_defaults(job=job)
        return added

    shown = add("rubric", _rubric, "print what a rater is told")
    shown.add_argument("--text", action="store_true", help="only the traits that apply to typed chats")

    rate = add("rate", _rate, "have an OpenAI-compatible model rate transcripts or clips by the rubric")
    rate.add_argument("files", nargs="+", type=Path, metavar="FILE")
    rate.add_argument("--model", required=True, help="one that hears audio, for clips")
    rate.add_argument("--base-url", metavar="URL", help="default: OPENAI_BASE_URL. The key is OPENAI_API_KEY")
    rate.add_argument(
        "--out", type=Path, required=True, metavar="TABLE", help="a CSV file, which is added to"
    )

    train = add("train", _train, "train on a table of labels and ratings, and print held-out scores")
    train.add_argument("tables", nargs="+", type=Path, metavar="TABLE", help="several are joined by id")
    given = train.add_mutually_exclusive_group(required=True)
    given.add_argument("--features", type=Path, metavar="FILE", help="precomputed: .npz, .npy or CSV")
    given.add_argument("--files", type=Path, metavar="DIR", help="the folder under which each id is a path")
    train.add_argument(
        "--encoder", choices=("measures", "minilm", "voice"), help="with --files; default: measures"
    )
    train.add_argument("--captions", action="store_true", help="with --files: transcribe clips with Whisper")
    train.add_argument("--by-source", action="store_true", help="leave out whole sources, not only speakers")
    train.add_argument("--out", type=Path, required=True, metavar="FILE", help="the weights, as .npz")

    score = add("score", _score, "score precomputed features, as a line of JSON for each row")
    score.add_argument("features", type=Path, metavar="FEATURES")
    score.add_argument("--weights", type=Path, required=True, metavar="FILE", help="from `train --features`")


def run(args: argparse.Namespace) -> int | None:
    try:
        return args.job(args)
    except NotNow as error:
        raise SetupError(error.reason) from error


def _rubric(args: argparse.Namespace) -> None:
    print(rubric(is_spoken=not args.text))


def _rate(args: argparse.Namespace) -> int:
    from judges.benchmark.reading.text import label
    from judges.traits import model_rating

    causes: list[str | None] = []

    def settled(key: str, cause: str | None) -> None:
        causes.append(cause)
        _say(f"{label(key)}: {cause or 'rated'}")

    # Each id is a path from the table's folder, so the two can be moved together.
    paths = {Path(os.path.relpath(path, args.out.parent)).as_posix(): path for path in args.files}
    model_rating.rate([*paths], lambda key: _exhibit(paths[key]), _endpoint(args), args.out, settled)
    rated, before = causes.count(None), len(paths) - len(causes)
    print(
        f"Model-labelled in {args.out}: {rated} now, and {before} before. Not rated: {len(causes) - rated}."
    )
    return int(any(causes))


def _endpoint(args: argparse.Namespace) -> "Endpoint":
    from agents.adapters.endpoint import Endpoint
    from turinggame.core import config, outbound

    if not (url := args.base_url or config.text("OPENAI_BASE_URL")):
        raise Invalid("Name the model's server in --base-url or OPENAI_BASE_URL.")
    key = config.text("OPENAI_API_KEY")
    return Endpoint(outbound.base_url(url, "private"), args.model, key, _SECONDS, reach="private")


def _exhibit(path: Path) -> Transcript | Speech:
    from judges.files.reading import read

    if isinstance(exhibit := read(path), Answered):
        raise Invalid("It is an answer to a task. Traits are rated in transcripts and clips.")
    return exhibit


def _train(args: argparse.Namespace) -> None:
    if args.features and (args.encoder or args.captions):
        raise Invalid("--encoder and --captions go with --files. Precomputed features are already encoded.")
    if args.files and not args.files.is_dir():
        raise Invalid(f"There is no folder {args.files}.")
    if args.out.is_dir() or not args.out.parent.is_dir():
        raise Invalid(f"--out must name a file in a folder that exists, not {args.out}.")
    if args.out.resolve() in [path.resolve() for path in (*args.tables, args.features or args.files)]:
        raise Invalid(f"--out would write over {args.out}, which is to be read.")
    from judges.files.captions import Captioner
    from judges.traits import encoders, own_data, precomputed, tables

    table, captioner = tables.read_table(*args.tables), Captioner(_say)
    if table.ignored_columns:
        _say(f"These columns are no traits, and are ignored: {', '.join(table.ignored_columns[:20])}.")

    def read(key: str) -> Transcript | Speech:
        exhibit = _exhibit(args.files / key)
        return captioner.with_words(exhibit) if args.captions and isinstance(exhibit, Speech) else exhibit

    if args.features:
        features = precomputed.read_features(args.features)
        encoder, columns, samples = PRECOMPUTED, features.columns, own_data.from_features(features, table)
    else:
        encoder, columns = encoders.pinned(args.encoder or "measures"), None
        samples = own_data.from_files(read, table, encoder, _say)
    _say(f"Training on {sum(map(len, samples.values()))} ids")
    results = own_data.train(samples, encoder, args.out, by_source=args.by_source, columns=columns)
    for name, result in results.items():
        print(f"{name.capitalize()}, on {'sources' if args.by_source else 'speakers'} left out")
        print(_held_out(result), *_traits(result), sep="\n", end="\n\n")
    _say(f"Wrote {args.out}")


def _held_out(result: "Result") -> str:
    from judges.scorecard.statistics import figures

    if "balanced" not in (found := figures(result.outcomes)):
        return "There is no score: leaving a fold out left too few people or machines to train on."
    return (
        f"Balanced accuracy {found['balanced']:.3f} ({found['low']:.3f} to {found['high']:.3f}),"
        f" AUC {found['auc']:.3f}, people accused {found['accused']:.1%}, on {found['verdicts']} verdicts"
    )


def _traits(result: "Result") -> list[str]:
    model, lines = result.trained.model, [f"{'trait':24}{'learnt from':20}{'weight':>7}  agreement"]
    for trait, pull in zip(TRAITS, model.pulls, strict=True):
        source = model.sources.get(trait)
        tried = [(name, each[trait]) for name, each in result.trained.agreements.items() if trait in each]
        agreed = ", ".join(f"{value:.2f} with {SOURCE_NAMES[name]}" for name, value in tried)
        learnt = f"{SOURCE_NAMES[source]:20}{pull:7.2f}" if source else f"{NOT_MEASURED:27}"
        lines.append(f"{trait:24}{learnt}  {agreed}".rstrip())
    return lines


def _score(args: argparse.Namespace) -> None:
    import numpy as np

    from judges.traits import model, opinions, precomputed
    from judges.traits.ordinal import sigmoid

    if (trained := model.load(args.weights).get(PRECOMPUTED)) is None:
        raise Invalid(
            f"{args.weights} was trained on files, not on features. Use it with `turinggame judge`."
        )
    features = precomputed.read_features(args.features)
    values = features.in_order_of(read_card(args.weights).get("columns"))
    rows, width = values.shape
    if width != len(trained.features.mean):
        raise Invalid(
            f"{args.features} has {width} features a row. The weights take {len(trained.features.mean)}."
        )
    reading = trained.read(values, np.ones((rows, len(TRAITS)), bool))
    for row, key in enumerate(features.ids or range(1, rows + 1)):
        traits = [asdict(score) for score in opinions.scores_of(trained, reading, row)]
        p_human = float(sigmoid(reading.log_odds[row]))
        print(json.dumps({"id": key, "p_human": p_human, "base": trained.base, "traits": traits}))
    _say(NO_EVIDENCE)


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
