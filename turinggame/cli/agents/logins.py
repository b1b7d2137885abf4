"""The account's token for each site, in the data folder."""

import os
import tempfile
from pathlib import Path

from turinggame.core import config
from turinggame.core.errors import SetupError
from turinggame.core.secrets import digest


def token_for(url: str) -> str:
    try:
        return config.text("TURINGGAME_TOKEN") or _file(url).read_text("ascii", "replace").strip()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise SetupError(f"Cannot read the login in {_file(url)}: {error.strerror}.") from error


def keep(url: str, token: str) -> None:
    config.make_home()
    path = _file(url)
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        # Made with mode 600, and whole before it takes the old one's place.
        handle, draft = tempfile.mkstemp(dir=path.parent)
        with os.fdopen(handle, "w") as file:
            file.write(token)
        Path(draft).replace(path)
    except OSError as error:
        raise SetupError(f"Cannot keep the login in {path.parent}: {error.strerror}.") from error


def forget(url: str) -> bool:
    """Says whether there was one."""
    try:
        _file(url).unlink()
    except FileNotFoundError:
        return False
    except OSError as error:
        raise SetupError(f"Cannot delete {_file(url)}: {error.strerror}.") from error
    return True


def _file(url: str) -> Path:
    return config.home() / "logins" / digest(url)[:16]
