"""Calls a site's REST API, and turns each way in which that fails into one sentence."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self
from urllib.parse import urlsplit

import httpx2

from turinggame.cli.agents import logins
from turinggame.core import config
from turinggame.core.errors import Forbidden, GameError, Invalid, Unavailable

DEFAULT_URL = "http://127.0.0.1:8000"

# A check waits for the agent, which may take half a minute.
_TIMEOUT = httpx2.Timeout(90, connect=10)

Json = dict[str, Any]


class Site:
    def __init__(self, url: str | None) -> None:
        self.url = _origin(url or config.text("TURINGGAME_URL", DEFAULT_URL))
        # A proxy would look for this machine's site on its own.
        self.is_local = urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")
        try:
            self._http = httpx2.Client(timeout=_TIMEOUT, trust_env=not self.is_local)
        except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
            raise Invalid(f"The environment's proxy or certificates cannot be used: {error}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._http.close()

    def credentials(self) -> dict[str, str]:
        token = logins.token_for(self.url)
        if not (token.isascii() and token.isprintable()):
            raise Invalid("The account's token has characters in it that no token has. Log in again.")
        return {"Authorization": f"Bearer {token}"} if token else {}

    def get(self, path: str, **query: Any) -> Any:
        return self.call("GET", path, query=query)

    def post(self, path: str, **body: Any) -> Any:
        return self.call("POST", path, body)

    def call(
        self, method: str, path: str, body: Json | None = None, query: Json | None = None, signed: bool = True
    ) -> Any:
        with self.open(method, path, body, query, signed) as answer:
            if answer.status_code == 204:
                return None
            with suppress(ValueError):
                if isinstance(value := json.loads(answer.read()), dict):
                    return value
            raise self._not_ours(answer)

    @contextmanager
    def open(
        self, method: str, path: str, body: Json | None = None, query: Json | None = None, signed: bool = True
    ) -> Iterator[httpx2.Response]:
        """A successful answer, with its body still to be read."""
        headers = {"Content-Type": "application/json"} | (self.credentials() if signed else {})
        content = None if body is None else json.dumps(body, ensure_ascii=False).encode(errors="replace")
        given = {name: value for name, value in (query or {}).items() if value is not None}
        try:
            with self._http.stream(
                method, f"{self.url}/api/v1/{path}", content=content, params=given, headers=headers
            ) as answer:
                if not answer.is_success:
                    raise self._refusal(answer, "Authorization" in headers)
                yield answer
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise Unavailable(
                f"Cannot reach {self.url} ({error}). Start the site, or name another with --site."
            ) from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise Unavailable(f"{self.url} gave no whole answer ({str(error) or 'timed out'}).") from None

    def _refusal(self, answer: httpx2.Response, was_signed: bool) -> GameError:
        if answer.is_redirect:
            target = answer.headers.get("location", "").partition("/api/v1/")[0]
            return Invalid(f"{self.url} redirects to {target}. Give --site the site's own address.")
        try:
            error = json.loads(answer.read())["error"]
            code, message = str(error["code"]), str(error["message"])
        except (ValueError, LookupError, TypeError):
            return self._not_ours(answer)
        if answer.status_code != 401:
            return GameError(message, code)
        if config.text("TURINGGAME_TOKEN"):
            return Forbidden(f"TURINGGAME_TOKEN is not the token of an account on {self.url}.")
        state = "no longer" if was_signed else "not"
        return Forbidden(
            f"You are {state} logged in to {self.url}. Run `turinggame agents login` or `signup`."
        )

    def _not_ours(self, answer: httpx2.Response) -> GameError:
        if answer.is_server_error:
            return Unavailable(f"{self.url} answered HTTP {answer.status_code}. Try again in a moment.")
        return Invalid(f"{self.url} is not a Turing Game site: it answered HTTP {answer.status_code}.")


def _origin(url: str) -> str:
    """In one spelling, since a login is kept under it."""
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        # Reading the port and encoding the host each raise ValueError for a bad one.
        if parts.scheme in ("http", "https") and parts.port != 0 and (parts.hostname or "").encode("idna"):
            return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"
    raise Invalid(f"The site must be an address such as {DEFAULT_URL}, not {url!r}.")
