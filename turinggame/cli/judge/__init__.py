"""`turinggame judge`: runs any AI judge on files, with no server, database or Django."""

from turinggame.cli.judge.arguments import configure
from turinggame.cli.judge.running import run

__all__ = ["configure", "run"]
