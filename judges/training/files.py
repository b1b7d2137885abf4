"""Opens a data file, and turns whatever is wrong with it into one sentence."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from turinggame.core.errors import SetupError


@contextmanager
def reading(path: Path) -> Iterator[IO[str]]:
    try:
        with path.open("rb") as start:
            encoding = "utf-16" if start.read(2) in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        with path.open(encoding=encoding, newline="") as file:
            yield file
    except OSError as error:
        raise SetupError(
            f"Cannot read {path}: {error.strerror}. docs/judge-data.md lists the data."
        ) from error
    except (ValueError, LookupError, TypeError, AttributeError, csv.Error) as error:
        cause = f"it has no field {error}" if isinstance(error, KeyError) else str(error)[:100]
        raise SetupError(f"Cannot read {path}: {cause}. Get it again, as docs/judge-data.md says.") from error
