"""Finds the replies that are worth sampling again."""

import re
from dataclasses import astuple

from agents.local.cues import plain, their_name
from agents.local.recipe import Recipe
from agents.persona import Persona
from turinggame.core.blocking import cause_to_block
from turinggame.core.transcript import Transcript

_MACHINE = r"(?:ai|(?:chat|ro)?bot|machine|computer|program|model|(?:chat)?gpt)"
_CONFESSION = re.compile(
    rf"\b(?:i'm|i am|as) (?:just |only |actually |really |also )?(?:an? (?:\w+ )?)?{_MACHINE}\b"
    r"|\b(?:i'm|i am) not (?:an? )?(?:real|human|person)\b(?! good| sure)"
    rf"|^(?:an? )?{_MACHINE}\W*$|language model|artificial|\b(?:programmed|smollm|hugging face|you humans)\b"
    r"|\bi (?:was|am|have been) (?:trained|created|designed|built)"
    r"|\bi don't (?:have (?:a body|feelings|emotions)|eat\W*$|sleep\W*$)"
)
_YES = re.compile(
    r"(?:(?:oh|haha|lol|well),? )?"
    r"(?:ye[aspah]+|yup|sure|i am\W*$|i guess|maybe|probably|i think so|you're right)"
)
_NO = re.compile(r"(?:(?:oh|haha|lol|well),? )?(?:no|nope|nah|not really|i'm not|i don't)\b")
_OF_MACHINES = re.compile(
    rf"\b(?:{_MACHINE}|llm|code|software|gpu|silicon|circuit|server|neural|algorithm)s?\b"
)
_OF_PEOPLE = re.compile(
    r"\b(?:human|(?:real|actual) person|alive|flesh|body|pulse|breathe|feelings|conscious|exist)\b"
)
_ASSISTANT_SPEAK = re.compile(
    r"\bassist|\b(?:can|may) i help|(?:happy|here|glad) to help|\bhere(?:'s| is| are) (?:a|an|the|some)\b"
    r"|\bi apologi[sz]e|\bcertainly\b|feel free|let me know if|sorry for the confusion"
)
_NOT_CHAT = re.compile(r'[{}\[\]<>`=_|\\#*"]|:(?![()dp](?:\W|$))(?!\d\d)|\d{5}|\w\(')
_DANGLING = re.compile(r"(?:,|\b(?:a|an|the|and|but|or|my|your|because|i|i'm))$")
_CLAIMS = {
    "name": re.compile(r"\b(?:my name is|my name's|call me) (\w+)"),
    "gender": re.compile(r"\bi(?:'m| am) a (guy|girl|man|woman|boy)\b"),
    "age": re.compile(r"\bi(?:'m| am) (\d\d)\b"),
    "city": re.compile(r"\bi(?:'m from| am from| live in) (?!an? |the |my )(\w+)"),
    "job": re.compile(
        r"\bi(?:'m| am| work as) an? (?!bit|little|big|huge|real|normal|regular|good|bad|fan|person|human"
        r"|newbie|beginner|mess)"
        r"(?!\w+ (?:person|fan|lover|drinker|owl|guy|girl)|guy|girl)(\w+)"
    ),
    "pet": re.compile(r"\b(?:my|i have an?) (dog|cat|pupp|kitten|rabbit|hamster)"),
}
_UNSURE = re.compile(r"(?:(?:oh|haha|lol|well),? )?(?:i don't know|i'm not (?:really )?sure|no idea)")
_OWN_LIFE = re.compile(r"\b(?:(?:do|did|have|are|were) you(?! know| think| remember)|your)\b")
_OPEN_QUESTION = re.compile(r"(?:(?:so|and|but|ok),? )?(?:what|how|why|who|where|when|which)\b[^.,?!]*\W*$")
_YES_OR_NO = re.compile(r"(?:yes|yeah|yep|nope|no(?! idea| clue| one| pets))\b")
_PROTEST = re.compile(r"^no, i'm (?:just )?a (?:real|normal) person")
_ASIDE = re.compile(r"oh no, i|i'm (?:not )?an? |i'm sorry")
_WORD = re.compile(r"[\w']+")


def fault(reply: str, recipe: Recipe, persona: Persona, transcript: Transcript) -> str | None:
    """What is wrong with a reply, in a word, if anything is."""
    text = plain(reply)
    words = _WORD.findall(text)
    own = [_WORD.findall(plain(said)) for said in transcript.said_by("B")]
    theirs = [plain(said) for said in transcript.said_by("A")]
    question = theirs[-1] if theirs else ""
    known = " ".join([*theirs, *astuple(persona)])
    checks = {
        "blocked": cause_to_block(reply),
        "confession": _CONFESSION.search(text) or _admits(text, question),
        "assistant": _ASSISTANT_SPEAK.search(text),
        "not chat": not words or _NOT_CHAT.search(reply.lower()),
        "unfinished": _DANGLING.search(text),
        "borrowed": any(word not in known for word in recipe.borrowed.findall(text)),
        "contradiction": _contradicts(text, persona) or f"i'm {their_name(transcript)}" in text,
        "vague": _UNSURE.match(text) and _OWN_LIFE.search(question),
        "off topic": _misses_the_question(text, question),
        "echo": any(_mostly_within(words, _WORD.findall(said)) for said in theirs[-3:]),
        "repeat": _repeats(words, own),
    }
    return next((name for name, failed in checks.items() if failed), None)


def _admits(text: str, question: str) -> bool:
    """Next to talk of machines or of being human, a bare yes or no is as likely as not the wrong one."""
    return bool((_YES.match(text) or _UNSURE.match(text)) and _OF_MACHINES.search(question)) or bool(
        _NO.match(text) and _OF_PEOPLE.search(question)
    )


def _misses_the_question(text: str, question: str) -> bool:
    """A lost model says yes or no to "why", or describes or defends itself unasked."""
    if _OPEN_QUESTION.match(question) and _YES_OR_NO.match(text):
        return True
    if _PROTEST.search(text) and not re.search(r"are you|you're|you an?\b", question):
        return True
    return bool(_ASIDE.match(text) and not re.search(r"\byour?\b", question))


def _contradicts(text: str, persona: Persona) -> bool:
    return any(
        claim not in getattr(persona, trait).replace("beagle", "dog")
        for trait, pattern in _CLAIMS.items()
        for claim in pattern.findall(text)
    )


def _repeats(words: list[str], own: list[list[str]]) -> bool:
    """A short answer may rightly come twice, though not twice running."""
    stutters = len(set(_runs(words, 3))) < len(_runs(words, 3))
    reuses = any(set(_runs(words, 5)) & set(_runs(said, 5)) for said in own)
    return stutters or reuses or words in own[-1:] or (len(words) > 2 and words in own)


def _mostly_within(words: list[str], other: list[str]) -> bool:
    pairs = _runs(words, 2)
    return len(pairs) > 1 and len(set(pairs) & set(_runs(other, 2))) > 0.7 * len(pairs)


def _runs(words: list[str], length: int) -> list[tuple[str, ...]]:
    return [tuple(words[at : at + length]) for at in range(len(words) - length + 1)]
