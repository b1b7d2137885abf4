"""Gets one verdict out of a model, in a bounded number of calls and seconds."""

import asyncio

from agents.adapters.endpoint import Answer
from agents.witness import WitnessError
from judges.exhibits import Exhibit, challenge_of
from judges.protocol import Abstention, NotNow, Opinion
from judges.zeroshot.errors import NoVerdict, TooLong
from judges.zeroshot.evidence import FEWER_CHARS, evidence_of
from judges.zeroshot.replies import opinion_in
from judges.zeroshot.server import SCHEMA, Server
from turinggame.core.outbound.client import too_slow

TOKENS, REASONING_TOKENS = 600, 6000

# At zero, a second try would only repeat the first.
_RETRY_TEMPERATURE = 0.7
# A quirk of the model's: it needs room to think first.
_REASONS = "reasons"
_NO_SIDE = "The model's reply did not say human or machine, twice."
_ALL_SPENT = f"The model spent all of {REASONING_TOKENS} tokens without giving a verdict."


async def verdict(server: Server, exhibit: Exhibit, seconds: float) -> Opinion | Abstention:
    """The model is run three times at most, and five more calls may be refused while its ways are learnt."""
    try:
        async with asyncio.timeout(seconds):
            return await _verdict(server, exhibit)
    except TimeoutError:
        raise NotNow(too_slow(seconds)) from None


async def _verdict(server: Server, exhibit: Exhibit) -> Opinion | Abstention:
    evidence, quirks, is_retry = evidence_of(exhibit), server.quirks, False
    while not isinstance(evidence, Abstention):
        tokens = REASONING_TOKENS if _REASONS in quirks else TOKENS
        temperature = _RETRY_TEMPERATURE if is_retry else 0
        try:
            answer, quirks = await server.ask(challenge_of(exhibit), evidence, quirks, tokens, temperature)
        except TooLong:
            if (shorter := evidence_of(exhibit, FEWER_CHARS)) == evidence:
                raise
            evidence = shorter
            continue
        if opinion := _opinion(answer, exhibit):
            # Only now, so that one odd refusal or reply does not change how every later question is put.
            server.remember(quirks)
            reason = f"{opinion.reason} {evidence.omission}".rstrip()
            return Opinion(opinion.p_human, reason, opinion.traits, opinion.highlights)
        if answer.cut and _REASONS not in quirks:
            quirks |= {_REASONS}
        elif answer.cut:
            raise NoVerdict(_ALL_SPENT)
        elif is_retry:
            raise NoVerdict(answer.fault or _NO_SIDE)
        else:
            is_retry = True
            if answer.reasoning and not answer.text.strip():
                # Some servers hold the reasoning to the schema, and then have no reply.
                quirks |= {SCHEMA}
    return evidence


def _opinion(answer: Answer, exhibit: Exhibit) -> Opinion | None:
    if "broke off" in answer.fault:
        raise NotNow(answer.fault)
    try:
        return None if answer.fault else opinion_in(answer.text, answer.cut, exhibit)
    except WitnessError:
        return None
