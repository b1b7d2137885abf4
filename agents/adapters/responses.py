"""Reads what a model's server sent. Its own words are never passed on, since they may quote a key."""

import json
import re
from collections.abc import Iterable
from typing import Any

from agents.adapters.endpoint import Answer
from agents.witness import WitnessError

_NOT_AN_ANSWER = "The server's answer is not in OpenAI's format. Check the base URL."
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too many tokens|prompt is too long")
_REFUSAL = re.compile(r"support|unknown|unrecogni[sz]ed|not (allowed|permitted)|unexpected|deprecated")
_BY_STATUS = {
    401: "The model's server refused the key.",
    402: "The model's account has run out of credit.",
    403: "The model's server does not allow this key to use that model.",
    404: "The server has nothing at that address. The base URL usually ends in /v1.",
    429: "The model's server is getting too many requests.",
}


def read_answer(body: bytes) -> Answer:
    parsed = _object(body)
    match parsed:
        case {"choices": [dict() as choice, *_]}:
            pass
        case {"error": error} if error:
            raise WitnessError("The model's server reported an error in place of an answer.")
        case _:
            raise WitnessError(_NOT_AN_ANSWER)
    match choice:
        case {"message": dict() as message}:
            text = _text(message.get("content"))
        case _:
            message, text = {}, _text(choice.get("text"))
    ending = choice.get("finish_reason")
    if ending == "content_filter" or (message.get("refusal") and not text):
        raise WitnessError("The model's provider refused to answer.")
    if not text.strip() and ending == "length":
        raise WitnessError("The model spent all its tokens on reasoning, and had none left for a reply.")
    match parsed:
        case {"usage": {"total_tokens": int(tokens)}} if tokens > 0:
            return Answer(text, ending == "length", tokens)
    return Answer(text, ending == "length")


def refused_parameter(status: int, body: bytes, names: Iterable[str]) -> str | None:
    """Which of these parameters the server says that it does not take."""
    complaint = _complaint(body)
    if status not in (400, 422) or _TOO_LONG.search(complaint) or not _REFUSAL.search(complaint):
        return None
    return next((name for name in names if re.search(rf"\b{re.escape(name)}\b", complaint)), None)


def explain(status: int, body: bytes) -> str:
    complaint = _complaint(body)
    if 300 <= status < 400:
        return "The model's server answered with a redirect, which is not followed. Check the base URL."
    if status in (400, 413, 422) and _TOO_LONG.search(complaint):
        return "The conversation is too long for the model's context."
    if status in (400, 404) and re.search(
        r"model.{0,200}(not.found|not exist)|(unknown|invalid) model", complaint
    ):
        return "The server has no model of that name."
    if "insufficient_quota" in complaint:
        return _BY_STATUS[402]
    if status >= 500:
        return f"The model's server failed (HTTP {status})."
    return _BY_STATUS.get(status, f"The model's server refused the request (HTTP {status}).")


def _complaint(body: bytes) -> str:
    return body[:4000].decode(errors="replace").lower()


def _object(body: bytes) -> Any:
    try:
        return json.loads(body.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return None


def _text(content: Any) -> str:
    """Content is a string, null, or a list of parts of which only some are text."""
    if isinstance(content, list):
        parts = [part for part in content if isinstance(part, dict)]
        texts = [part.get("text") for part in parts if part.get("type") in ("text", "output_text")]
        return "".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""
