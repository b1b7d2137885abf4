"""Encrypts what must be read back, such as an owner's key, under the site's secret key."""

import base64
import os
from functools import lru_cache

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from django.conf import settings

_SCHEME = "v1:"
_NONCE_BYTES = 12


def seal(secret: str, use: str) -> str:
    """The result opens only for the same `use`, so it is worthless in another row or for another address."""
    nonce = os.urandom(_NONCE_BYTES)
    sealed = _cipher(settings.SECRET_KEY).encrypt(nonce, secret.encode(), use.encode())
    return _SCHEME + base64.b64encode(nonce + sealed).decode()


def unseal(sealed: str, use: str) -> str | None:
    """None where it was sealed for another use, or under another secret key."""
    try:
        raw = base64.b64decode(sealed.removeprefix(_SCHEME))
        cipher = _cipher(settings.SECRET_KEY)
        return cipher.decrypt(raw[:_NONCE_BYTES], raw[_NONCE_BYTES:], use.encode()).decode()
    except (InvalidTag, ValueError):
        return None


@lru_cache(maxsize=1)
def _cipher(secret_key: str) -> AESGCM:
    return AESGCM(HKDF(SHA256(), 32, salt=None, info=b"turinggame.sealing").derive(secret_key.encode()))
