"""Checks a client's frame, and gives the fields of its command."""

from typing import Any

from turinggame.core.errors import Invalid
from turinggame.core.screening import screen
from turinggame.core.sockets import Frame


def fields_of(frame: Frame) -> dict[str, Any]:
    match frame.get("type"):
        case "say":
            return {"to": addressee_of(frame), "text": screen(_text(frame))}
        case "verdict":
            return {
                "human": _optional(frame, "human", bool, "true or false"),
                "pick": _optional(frame, "pick", str, "A or B"),
                "confidence": _confidence(frame),
                "reason": _reason(frame),
            }
        case "leave" | "finish":
            return {}
    raise Invalid(
        "`type` must be say, speak, speak_end, speak_cancel, verdict, finish, leave or ping.", "malformed"
    )


def addressee_of(frame: Frame) -> str | None:
    return _optional(frame, "to", str, "A or B")


def _optional(frame: Frame, name: str, kind: type, expected: str) -> Any:
    value = frame.get(name)
    if value is not None and (type(value) is not kind or not str(value).isascii()):
        raise Invalid(f"`{name}` must be {expected}.", "malformed")
    return value


def _text(frame: Frame, name: str = "text") -> str:
    text = frame.get(name)
    if not isinstance(text, str):
        raise Invalid(f"`{name}` must be a string.", "malformed")
    return text


def _confidence(frame: Frame) -> int:
    confidence = frame.get("confidence")
    if not isinstance(confidence, int | float) or not 50 <= confidence <= 100:
        raise Invalid("`confidence` must be a number from 50 to 100.", "malformed")
    return round(confidence)


def _reason(frame: Frame) -> str | None:
    if frame.get("reason") is None:
        return None
    try:
        return screen(_text(frame, "reason"))
    except Invalid as error:
        if error.code == "empty":
            return None
        raise Invalid(f"Change the reason. {error.message}", error.code) from None
