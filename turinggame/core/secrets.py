"""Random ids and tokens, and the site's secret key."""

import hashlib
import secrets

from filelock import FileLock

from turinggame.core import config
from turinggame.core.errors import SetupError

# No 0/O or 1/I/L, since people read codes aloud.
_CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


def new_id() -> str:
    return secrets.token_hex(12)


def new_token() -> str:
    return secrets.token_urlsafe(32)


def new_code(length: int = 8) -> str:
    return "".join(secrets.choice(_CODE_ALPHABET) for _ in range(length))


def digest(token: str) -> str:
    """What is stored in place of a token. Tokens are random, so a fast hash is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def secret_key() -> str:
    """The key from the environment, or else the data folder's, which the first start makes."""
    if key := config.text("TURINGGAME_SECRET_KEY"):
        return key
    path = config.make_home() / "secret_key"
    try:
        with FileLock(path.with_suffix(".lock")):
            if not path.exists() or not path.read_text().strip():
                path.touch(mode=0o600)
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text().strip()
    except OSError as error:
        raise SetupError(f"Cannot keep the secret key in {path}: {error.strerror}.") from error
