"""The judge that the flags name."""

import argparse
from pathlib import Path
from typing import Any

from judges import bench, weights
from judges.learning import Learner
from judges.protocol import Judge
from turinggame.cli.agents.terminal import one_line
from turinggame.cli.judge.arguments import MOST_CALLS, SECONDS, ZERO_SHOT
from turinggame.core import config, outbound
from turinggame.core.errors import Invalid

_ZERO_SHOT_FLAGS = ("base_url", "model", "key_env", "max_calls", "timeout")


def chosen(args: argparse.Namespace) -> Judge | None:
    """None leaves it to each file's kind. Raises Invalid or SetupError."""
    name = None if args.judge is None else args.judge.strip().lower()
    if name in (ZERO_SHOT, "zeroshot", "zero_shot", "zs"):
        if args.weights:
            raise Invalid(f"--weights goes with a trained judge, and {ZERO_SHOT} has none.")
        return _zero_shot(args)
    if stray := next((flag for flag in _ZERO_SHOT_FLAGS if getattr(args, flag) is not None), None):
        raise Invalid(f"--{stray.replace('_', '-')} goes with --judge {ZERO_SHOT}.")
    if name is None:
        if args.weights:
            raise Invalid("--weights needs --judge, to say whose they are.")
        return None
    judges = {judge.slug: judge for judge in bench.installed()}
    if name not in judges:
        raise Invalid(f'There is no judge "{one_line(name)}". Choose from {", ".join([*judges, ZERO_SHOT])}.')
    return _on_weights(judges[name], args.weights) if args.weights else judges[name]


def _on_weights(judge: Judge, path: Path) -> Judge:
    card = weights.read_card(path)
    if not isinstance(card, dict) or card.get("judge", judge.slug) != judge.slug:
        raise Invalid(f"The weights in {one_line(path)} are not those of the judge {judge.slug}.")
    kind: Any = type(judge)
    return judge.with_weights(path) if isinstance(judge, Learner) else kind(path)


def _zero_shot(args: argparse.Namespace) -> Judge:
    from judges.zeroshot.judge import SENSES, ZeroShotJudge
    from turinggame.cli.agents.inputs import key_in_variable

    url = args.base_url or config.text("OPENAI_BASE_URL")
    model = args.model or config.text("TURINGGAME_JUDGE_MODEL")
    if not (url and model):
        raise Invalid(f"--judge {ZERO_SHOT} needs --base-url and --model. The key goes in OPENAI_API_KEY.")
    return ZeroShotJudge(
        slug=ZERO_SHOT,
        name=model,
        base_url=outbound.base_url(url, "private"),
        model=model,
        api_key=config.text("OPENAI_API_KEY") if args.key_env is None else key_in_variable(args.key_env),
        # The server says so where its model lacks one.
        senses=SENSES.keys(),
        allow_private=True,
        seconds=args.timeout or SECONDS,
        most_calls=args.max_calls or MOST_CALLS,
    )
