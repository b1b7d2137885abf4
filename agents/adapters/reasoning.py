"""Takes a model's reasoning out of its text, in whichever wrapper it came."""

import re

from agents.witness import WitnessError

ALL_SPENT = "The model spent all its tokens on reasoning, and had none left for a reply. Raise max_tokens."
_UNFINISHED = "The model did not finish its reasoning, and so gave no reply. Raise max_tokens."

_TAG = (
    r"(?:\w{1,12}:)?(?:think|thinking|thoughts?|reason|reasoning|reflection|analysis|scratchpad"
    r"|scratch_pad|inner_monologue|chain_of_thought)"
)
# The one search that reads all of a huge reply. It is quick as long as each branch starts with a literal.
_END = re.compile(
    rf"</(?i:{_TAG} ?|details)>|\[/(?i:{_TAG})\]|◁/think▷"
    r"|<\|(?i:end_of_thought|end_thinking|/think|inner_suffix)\|>"
    r"|<\|channel\|>final(?:[^<]{0,3}<\|constrain\|>\w{1,12})?<\|message\|>|assistantfinal"
    r"|<channel\|>|<unused95>|\[BEGIN FINAL RESPONSE\]|Here is my response:|\.\.\.done thinking\."
)
_START = re.compile(
    rf"<(?i:{_TAG})(?: \w+=[^<>]{{0,80}})?>|\[(?i:{_TAG})\](?!\s*$)|◁think▷"
    r"|<\|(?i:begin_of_thought|start_thinking|think|inner_prefix)\|>"
    r"|<\|channel\|>(?:analysis|commentary)|\Aanalysis(?=[A-Z])|<\|channel>|<unused94>|<details\b"
    r"|Here (?:is my thought process|are my reasoning steps):|\AThinking(?:\.\.\.\n(?!\n>)| Process:)"
)
# Some gateways send it as a Markdown quotation or a code block.
_MARKDOWN = re.compile(
    r"\A(?:[*_]{0,2}Thinking\.\.\.[*_]{0,2}\n+(?:>.*(?:\n+|\Z))+|```think(?:ing)?\n(?s:.*?)(?:```|\Z))"
)
_ABOUT_THE_USER = re.compile(r"\bthe user\b", re.IGNORECASE)
# More than cleaning reads of what is left.
_MOST_KEPT = 3000


def without_reasoning(text: str, cut: bool) -> str:
    """Raises WitnessError where it is all reasoning that never ended."""
    text = _MARKDOWN.sub("", text.lstrip())
    # Some templates write the opening tag themselves, so the closing one comes alone.
    first, *others = _END.split(text)
    reply, *unfinished = _START.split((others[-1] if others else first).lstrip()[:_MOST_KEPT], maxsplit=1)
    if others and not reply.strip():
        # It may have replied first, and mused afterwards.
        before, *thought = _START.split(first[:_MOST_KEPT], maxsplit=1)
        reply = before if thought else ""
    if unfinished and not reply.strip():
        raise WitnessError(_UNFINISHED)
    if cut and not others and _ABOUT_THE_USER.search(reply[:200]):
        # With such a template, reasoning that is cut short has no tag at all.
        raise WitnessError(_UNFINISHED)
    if cut and others and not reply.strip():
        raise WitnessError(ALL_SPENT)
    return reply


def has_ended(text: str) -> bool:
    return _END.search(text) is not None


def opens_unmarked(text: str) -> bool:
    """Whether this text starts in the middle of reasoning, which only its closing tag gives away."""
    end = _END.search(text)
    before = text[: end.start()].strip()[:_MOST_KEPT] if end else ""
    return bool(before) and not _START.search(before)
