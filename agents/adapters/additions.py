"""Finds text in a reply that is not the model's own chat: our prompt's markers, and a server's notices."""

import re

from agents.adapters.responses import TOOL_CALL
from agents.adapters.turns import JOINED, SILENT, STARTS
from agents.witness import WitnessError

_SENTENCES = "|".join(r"\W{1,3}".join(re.findall(r"\w+", marker)) for marker in (JOINED, SILENT, STARTS))
# Word for word, or as a model rewords it between brackets.
_MARKER = re.compile(
    rf"[*_]{{0,2}}(?:[(\[]?(?:{_SENTENCES})\.?[)\]]?"
    rf"|[(\[]the stranger\b[^()\[\]\n]{{0,80}}(?:[)\]]|$))[*_]{{0,2}}",
    re.IGNORECASE,
)
_TOOL = re.compile(
    r"<(?:\w{1,12}:)?(?:tool_calls?|tool_use|function_calls?)>|<function=|\[TOOL_(?:CALLS|REQUEST)\]"
    r"|<[|\uff5c](?:python_tag|tool[_▁]call)|```tool_"
    r"|\A\s*\[?\{\s*\"name\": ?\"\w+\",\s*\"(?:argument|parameter)s\""
)
_ASIDE = re.compile(
    r"\[(?:(?:api |server |stream )?error\b|(?:\w+ )?truncated\b|content (?:filtered|removed)|DONE(?=\]))"
    r"[^\]]{0,500}(?:\]|$)|【[^】]{0,40}†[^】]{0,80}】",
    re.IGNORECASE,
)
# As programs write it. A joke such as "error 404 brain not found" is the agent's own.
_NOTICE = re.compile(
    r"\W{0,6}(?:(?:(?:API|HTTP|Proxy|Internal Server) )?(?:Error|ERROR)(?: code)?(?: \d{3})?\**:(?![()])"
    r"|[\w.]{1,60}(?:Error|Exception):|Traceback \(most recent|Internal Server Error\W*$)"
    r"|\{\s*\"(?:error|detail)\"\s*:|(?i:<!doctype html|<html\b)"
)
_NOTICE_SENT = "The model's server sent an error notice in place of a reply."


def without_additions(text: str) -> str:
    """Raises WitnessError where a tool call or a notice is all that there is."""
    text, *call = _TOOL.split(text, maxsplit=1)
    if call and not text.strip():
        raise WitnessError(TOOL_CALL)
    text, asides = _ASIDE.subn(" ", text)
    if asides and not text.strip():
        raise WitnessError(_NOTICE_SENT)
    lines = _MARKER.sub(" ", text).strip().split("\n")
    # A gateway that fails midway adds its notice to what has come so far.
    end = next((at for at, line in enumerate(lines) if at and _NOTICE.match(line)), len(lines))
    return "\n".join(lines[:end])


def check_not_a_notice(text: str) -> None:
    if _NOTICE.match(text):
        raise WitnessError(_NOTICE_SENT)
