"""`turinggame agents`: a model owner's work, over the REST API of a running site. It needs no Django."""

import argparse
import os
import sys

from turinggame.cli.agents.arguments import configure
from turinggame.cli.agents.site import Site
from turinggame.cli.agents.terminal import Terminal, one_line
from turinggame.core.errors import GameError

__all__ = ["configure", "run"]


def run(args: argparse.Namespace) -> int:
    try:
        with Site(args.site) as site:
            status = args.action(site, Terminal(args.json), args)
        sys.stdout.flush()
        return status or 0
    except GameError as error:
        # The sentence may be the site's, and may quote someone else.
        raise GameError(one_line(error.message), error.code) from None
    except BrokenPipeError:
        # The reader has all that it wants, as with `| head`. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
