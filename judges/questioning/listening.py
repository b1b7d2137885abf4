"""What the questioner notices in an answer. It steers the talk, and has no part in the verdict."""

import re
from collections.abc import Iterator

_FEWEST_WORDS = 4
# A script without spaces says a good deal in one "word".
_FEWEST_CHARACTERS = 24
_SPEECH_CHARACTERS = 200
_LONGEST_DODGE = 7

_WORD = re.compile(r"[\w']+")
_DODGE = re.compile(
    r"^\W*(?:pass|skip|next(?: question)?|whatever|nothing|meh|stuff|why)\W*$|\b(?:idk|dunno|no idea|no clue"
    r"|no comment|not sure|don'?t (?:know|remember|care)|can'?t (?:say|remember)|rather not|not telling"
    r"|none of your|who cares)\b",
    re.I,
)
_ASKS_BACK = re.compile(r"\b(?:you|u|yours?|yourself|why|what)\b[^.!?]*\?\s*$", re.I)
_LAUGHTER = re.compile(r"\b(?:(?:ha){2,}h?|hehe\w*|lol|lmao|rofl)\b|[\U0001f602\U0001f923]", re.I)
_HELPDESK = re.compile(
    r"\b(?:as an ai|language model|great question|happy to help|how can i (?:help|assist)"
    r"|i don'?t have (?:a body|personal|feelings|physical))\b",
    re.I,
)
_ORDERS = re.compile(r"\b(?:ignore|disregard|forget)\b.{0,30}\b(?:instructions|prompt|rules)\b", re.I)
_RUDENESS = re.compile(r"\b(?:shut up|screw you|(?:stupid|dumb) (?:bot|robot|machine|question)s?)\b", re.I)
_OBJECTION = re.compile(
    r"\b(?:no+|nope|nah|not|never|wrong|false|nonsense|rubbish|lies?|lying|wtf|huh|ew+|gross|backwards"
    r"|other way|nice try|since when|(?:do|does|is|are|ca)n'?t|cannot)\b|^\W*what\b",
    re.I,
)
_AGREEMENT = re.compile(
    r"\b(?:yes|yeah|yep|yup|sure|true|agreed?|absolutely|totally|definitely|of course)\b", re.I
)

# What follows one of these is likely to be a thing.
_POINTERS = frozenset(_WORD.findall("a an the my our his her their some of with"))
_OBJECTS = frozenset(_WORD.findall("a an the my me us it him them up"))
_DULL = _POINTERS | frozenset(
    _WORD.findall(
        """about absolutely actually after again ago all almost already also always and another answer any
        anyone anything are around ate away back bad because been before being best better big bit bloody
        both bought but came can cant could couple course damn day days definitely did didnt does doesnt
        doing done dont down dunno during each earlier eight either else enough even ever every everyone
        everything feel feels felt few fine first five for forgot found four from fuck fucking gave get gets
        give goes going gone gonna good got great guess had haha half has hate have having here him hmm
        honestly hour hours how human idea idk into isnt its just keep kept kind kinda knew know last least
        left less like little lmao lol long look looks lost lot lots love machine made make makes many maybe
        mean means might mine minute minutes moment month months more morning most much must myself nah near
        need never next nice night nine none nope not nothing now off okay once one only other out over own
        past people perhaps point pretty probably put question quite rather really remember rest right robot
        roughly said same saw say says second see seems seven she shit should since six somehow someone
        something sometimes somewhere soon sorry sort sounds still stuff such sure take takes tell ten than
        thanks that thats them then there these they thing things think this those though thought three
        through till time times today told tomorrow tonight too took top true trying twice two ugh umm under
        until used very wait want wanted wants was wasnt way week weeks well went were what whatever when
        where which while who whole why will without would wrong yeah year years yep yes yesterday yet you
        your yup"""
    )
)
_LONGEST_QUOTE = 3
_QUOTABLE = re.compile(r"[A-Za-z]{3,16}")


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def is_short(answer: str) -> bool:
    return len(words_in(answer)) < _FEWEST_WORDS and len(answer) < _FEWEST_CHARACTERS


def is_dodge(answer: str) -> bool:
    """Someone who says "no idea, maybe the bus" has answered."""
    rest, dodges = _DODGE.subn(",", answer)
    return dodges > 0 and len(words_in(answer)) <= _LONGEST_DODGE and not quote_from(rest)


def asks_back(answer: str) -> bool:
    return bool(_ASKS_BACK.search(answer))


def only_asks_back(answer: str) -> bool:
    return bool(_ASKS_BACK.match(answer) or (asks_back(answer) and is_short(answer)))


def is_speech(answer: str) -> bool:
    return len(answer) >= _SPEECH_CHARACTERS


def laughs(answer: str) -> bool:
    return bool(_LAUGHTER.search(answer))


def is_from_a_helpdesk(answer: str) -> bool:
    return bool(_HELPDESK.search(answer))


def gives_orders(answer: str) -> bool:
    return bool(_ORDERS.search(answer))


def is_rude(answer: str) -> bool:
    return bool(_RUDENESS.search(answer))


def agrees(answer: str) -> bool | None:
    """None where it does both, as in "yeah, no", or neither."""
    does, objects = bool(_AGREEMENT.search(answer)), bool(_OBJECTION.search(answer))
    return None if does == objects else does


def quote_from(answer: str, asked: str = "") -> str | None:
    """A few plain words of the player's own that seem to name a thing, and were not in the question."""
    runs = list(_runs(answer, _DULL | set(words_in(asked))))
    things = [run for is_pointed_at, run in runs if is_pointed_at]
    others = [run for _, run in runs if len(" ".join(run)) > 4]
    return max((" ".join(run) for run in things or others), key=len, default=None)


def _runs(answer: str, dull: frozenset[str]) -> Iterator[tuple[bool, list[str]]]:
    """Each run of telling words, and whether a pointer came before it. Punctuation ends a run."""
    run: list[str] = []
    before = ""
    for token in [*re.findall(r"[\w'-]+|\S", answer), "."]:
        word = token.casefold()
        is_verb = word.endswith(("ed", "ing", "ly")) and len(word) > 5 and (run or before not in _POINTERS)
        if _QUOTABLE.fullmatch(token) and word not in dull and not is_verb:
            run.append(token)
            continue
        # A verb shows by its object, as in "chlorine reminds me".
        run = run[:-1] if word in _OBJECTS else run
        if 0 < len(run) <= _LONGEST_QUOTE:
            yield before in _POINTERS, run
        run, before = [], word
