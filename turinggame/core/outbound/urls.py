"""Tidies a base URL as people paste it. No message quotes the text, which may be a key in the wrong box."""

import re
import socket
from ipaddress import IPv6Address, ip_address
from urllib.parse import quote

from turinggame.core.errors import Invalid
from turinggame.core.outbound.addresses import Reach, refusal

MAX_CHARS = 500
DEFAULT_PORTS = {"http": 80, "https": 443}
_AROUND = " \t\r\n\xa0\u200b\u3000\ufeff\"'`<>“”"
_URL = re.compile(r"(https?)://([^/]*)(.*)", re.IGNORECASE | re.ASCII)
_AUTHORITY = re.compile(r"(\[[^\]]*\]|[^:\[\]]*)(?::(.*))?")
_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*([a-z0-9_-]{1,63})")
_NUMBER = re.compile(r"\d+|0x[0-9a-f]*")
_CALL = re.compile(r"(?:(?:/chat)?/completions|(?<=/v1)/(?:models|responses))+$", re.IGNORECASE)
_BAD_HOST = "The base URL's host is not a valid name or address. An IPv6 address goes in [brackets]."


def base_url(text: str, reach: Reach) -> str:
    """Raises Invalid, with the code `private_address` for a host that is plainly out of reach.

    It looks up no name, so the client checks again on each call.
    """
    text = text.strip(_AROUND)
    _check_length(text)
    _check_characters(text)
    if not (parts := _URL.fullmatch(text)):
        raise Invalid("The base URL must start with http:// or https://, as in https://api.openai.com/v1.")
    scheme, authority, path = parts[1].lower(), parts[2], parts[3]
    if "@" in authority:
        raise Invalid("The base URL cannot hold a user name or password. Give the key in its own field.")
    if not (place := _AUTHORITY.fullmatch(authority)) or (place[2] or "").count(":"):
        raise Invalid(_BAD_HOST)
    host, port = _host(place[1]), _port(place[2], scheme)
    if (address := _known_address(host)) and (why := refusal([address], reach)):
        raise Invalid(why, "private_address")
    path = re.sub("/+", "/", quote(path, safe="/%:@!$&()*+,;=")).rstrip("/")
    url = f"{scheme}://{host}{port}{_CALL.sub('', path)}"
    _check_length(url)
    return url


def _check_length(url: str) -> None:
    if not url:
        raise Invalid("The base URL is empty. Give one such as https://api.openai.com/v1.")
    if len(url) > MAX_CHARS:
        raise Invalid(f"The base URL is longer than {MAX_CHARS} characters.")


def _check_characters(url: str) -> None:
    if not url.isprintable():
        raise Invalid("The base URL holds a control character, such as a line break. Copy it again.")
    if " " in url or "\\" in url:
        raise Invalid("The base URL cannot hold a space or a backslash.")
    if "?" in url or "#" in url:
        raise Invalid(
            "The base URL cannot have a query (?) or a fragment (#), since those may hold a key."
            " Give the key in its own field."
        )


def _host(text: str) -> str:
    """One spelling for each host, so that what is checked is what is called."""
    if not text:
        raise Invalid("The base URL has no host.")
    try:
        if text.startswith("[") and "%" not in text:
            return f"[{IPv6Address(text[1:-1])}]"
        host = text.encode("idna").decode().lower().removesuffix(".")
        if len(host) <= 253 and (name := _NAME.fullmatch(host)):
            # Resolvers read 127.1, 0x7f.0.0.1 and 2130706433 as addresses.
            return socket.inet_ntoa(socket.inet_aton(host)) if _NUMBER.fullmatch(name[1]) else host
    except (ValueError, OSError):
        pass
    raise Invalid(_BAD_HOST)


def _port(text: str | None, scheme: str) -> str:
    if text is None:
        return ""
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 65536):
        raise Invalid("The base URL's port must be a number from 1 to 65535.")
    return "" if int(text) == DEFAULT_PORTS[scheme] else f":{int(text)}"


def _known_address(host: str) -> str | None:
    if host in ("localhost", "localhost.localdomain") or host.endswith(".localhost"):
        return "127.0.0.1"
    try:
        return str(ip_address(host.strip("[]")))
    except ValueError:
        return None
