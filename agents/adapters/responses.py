"""Reads what a model's server sent, as an answer or as a complaint."""

from dataclasses import replace
from typing import Any

from agents.adapters import bodies, complaints
from agents.adapters.complaints import Complaint
from agents.adapters.endpoint import Answer
from agents.adapters.reasoning import ALL_SPENT
from agents.witness import WitnessError
from turinggame.core.outbound.results import Response

TOOL_CALL = "The model called a tool in place of a reply."
_TEXT_PARTS, _THOUGHT_PARTS = ("text", "output_text", None), ("thinking", "reasoning", "reasoning_text")
_THOUGHT_FIELDS = ("reasoning_content", "reasoning", "thinking", "reasoning_details", "thinking_blocks")
_MOST_PARTS = 2000
_CUT = ("length", "max_tokens", "model_length")
_FILTERED = ("content_filter", "safety", "refusal", "prohibited_content", "recitation", "sensitive")
_BROKEN = ("error", "abort", "insufficient_system_resource")


def read(response: Response, base_url: str) -> Answer | Complaint:
    """Raises WitnessError where it is neither."""
    status, headers, body = response.status, response.headers, response.body
    if status >= 300:
        return complaints.from_body(status, headers, body)
    whole = bodies.parse(body)
    pieces, ended = ([whole], True) if isinstance(whole, dict) else bodies.events(body)
    choices = [choice for piece in pieces if (choice := _first_choice(piece)) is not None]
    for holder in (*pieces, *choices):
        if holder.get("error") or holder.get("object") == "error":
            return complaints.from_error(status, headers, holder)
    if not choices:
        page = " It is a web page." if body.lstrip().startswith(b"<") else ""
        advice = complaints.url_advice(base_url)
        raise WitnessError(f"The server's answer is not in OpenAI's format.{page} {advice}")
    model = pieces[0].get("model")
    named = bodies.printable(model[:120]) if isinstance(model, str) else ""
    return replace(_answer(choices, ended, max(map(_tokens, pieces))), model=named)


def _first_choice(piece: dict[str, Any]) -> dict[str, Any] | None:
    match piece:
        case {"choices": [dict() as choice, *_]}:
            return choice
    return None


def _answer(choices: list[dict[str, Any]], ended: bool, tokens: int) -> Answer:
    """A whole answer has one choice, and a stream has one for each piece."""
    messages = [_message(choice) for choice in choices]
    text = bodies.printable("".join(_text(message.get("content")) for message in messages))
    reasoning = bodies.printable("".join(map(_reasoning, messages)))
    endings = [str(ending).lower() for choice in choices if (ending := choice.get("finish_reason"))]
    ending, fault = endings[-1] if endings else "", ""
    if ending in _FILTERED or (not text.strip() and any(m.get("refusal") for m in messages)):
        fault = "The model's provider refused to answer."
    elif ending in _BROKEN or not (ended or ending):
        fault = "The model's server broke off in the middle of its answer."
    elif not text.strip() and any(m.get("tool_calls") or m.get("function_call") for m in messages):
        fault = TOOL_CALL
    elif ending in _CUT and text.strip() in ("", reasoning.strip()):
        # Some servers copy unfinished reasoning into the content.
        fault = ALL_SPENT
    elif reasoning.strip() and not text.strip():
        fault = "The model sent only reasoning, and its reply was empty."
    return Answer(text, ending in _CUT, tokens, reasoning, fault)


def _message(choice: dict[str, Any]) -> dict[str, Any]:
    for name in ("message", "delta"):
        if isinstance(message := choice.get(name), dict) and message:
            return message
    return {"content": choice.get("text")}


def _text(content: Any) -> str:
    """Content is a string, null, or parts of which only some are text."""
    return "".join(_words(part) for part in _parts(content) if _is_text(part))


def _reasoning(message: dict[str, Any]) -> str:
    # OpenRouter and vLLM send the same reasoning in two fields.
    in_field = next(filter(None, (_words(message.get(name)) for name in _THOUGHT_FIELDS)), "")
    return in_field or _words([part for part in _parts(message.get("content")) if _is_thought(part)])


def _parts(content: Any) -> list[Any]:
    return content[:_MOST_PARTS] if isinstance(content, list) else [content]


def _is_text(part: Any) -> bool:
    if isinstance(part, dict):
        return part.get("type") in _TEXT_PARTS and "text" in part and not _is_thought(part)
    return isinstance(part, str)


def _is_thought(part: Any) -> bool:
    return isinstance(part, dict) and (part.get("type") in _THOUGHT_PARTS or part.get("thought") is True)


def _words(value: Any, depth: int = 0) -> str:
    if isinstance(value, list) and depth < 5:
        return "".join(_words(part, depth + 1) for part in _parts(value))
    if isinstance(value, dict) and depth < 5:
        names = ("text", "thinking", "reasoning", "summary", "value")
        return _words(next(filter(None, map(value.get, names)), None), depth + 1)
    return value if isinstance(value, str) else ""


def _tokens(piece: dict[str, Any]) -> int:
    match piece:
        case {"usage": {"total_tokens": int(total)}} if total > 0:
            return total
        case {"usage": {"prompt_tokens": int(read), "completion_tokens": int(written)}}:
            return max(read, 0) + max(written, 0)
    return 0
