"""Finds links, slurs and sexual content, through the simple disguises."""

import re
import string
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from turinggame.core import blocked_terms

# Cyrillic, Greek and small capitals that pass for Latin letters, and the full stops that browsers accept.
_LOOK_ALIKES = str.maketrans(
    "авсԁеһніјкморԛгѕтухпαβεηικνορτυχγςᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢɡıøłđ。",
    "abcdehhijkmopqrstyxnabenikvoptuxycabcdefghijklmnoprstuvwyzgiold.",
) | {first + at: letter for first in (0x1F150, 0x1F170) for at, letter in enumerate(string.ascii_lowercase)}
_UNSEEN = re.compile("[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u200c\u200d\u20d0-\u20ff\ufe00-\ufe2f]")
_LETTERS_ONLY = bytes(code if 97 <= code <= 122 else 32 for code in range(256))

# Endings that are also English words (.it, .so, .me) count only before a path: "ok.so" is a typing slip.
_LINK = re.compile(
    r"[a-z]://|\bwww\.\w|\b\d{1,3}(?:\.\d{1,3}){3}[:/]"
    r"|[a-z0-9](?<!\basp)(?:\.| ?[(\[](?:\.|dot)[)\]] ?)"
    r"(?:(?:com|net|org|edu|gov|info|biz|io|gg|ly|xyz|app|dev|ai|tv|cc|co\.uk|ru|cn|de|fr|eu|xxx|onion)\b"
    r"(?!')|(?!js/)[a-z]{2,8}/\w)"
    r"|[a-z0-9](?<!\bthe)(?<!\ba) (?:dot|\.) (?:com|org)\b(?! (?:bubble|boom|era|crash))"
)
_LINK_HINT = re.compile(r"[.:](?:[^ .]| (?:com|org))|dot")

_DISGUISE_HINT = re.compile(r"[a-z](?:[A-Z]|[^A-Za-z ']{1,3}[A-Za-z])|[0-9@$|]")
_INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_INNER_SIGNS = re.compile(r"(?<=[a-z])[^a-z ']++(?=[a-z])")
_LEET_WORD = re.compile(r"[a-z0-9@$|]++(?:[!*]++[a-z0-9@$|]++)*+")
# A one or a bar may be an i or an l, and an asterisk hides a vowel.
_LEET_READINGS = [
    str.maketrans("0345679@$!1|*", "oeasgtgasi" + rest) for rest in ("ili", "llo", "iia", "iiu", "iie")
]
_SPELT_OUT = re.compile(r" (?:[a-z] ){3,}+")
_ONE_LETTER_WORDS = "aiury"


def cause_to_block(text: str) -> str | None:
    """The kind of thing in the text that is not allowed, as a noun phrase."""
    if not text.isascii():
        text = _UNSEEN.sub("", unicodedata.normalize("NFKD", text))
    lower = _fold(text)
    if _LINK_HINT.search(lower) and _LINK.search(lower):
        return "a link"
    anything, slur, innocent = _patterns()
    for reading in _readings(text, lower):
        if anything.search(reading) or "gg" in reading:
            reading = innocent.sub(" x", reading)
            if slur.search(reading):
                return "a slur"
            if anything.search(reading):
                return "sexual content"
    return None


def _fold(text: str) -> str:
    return text.lower() if text.isascii() else text.lower().translate(_LOOK_ALIKES)


def _readings(text: str, lower: str) -> Iterator[str]:
    """The ways to read a text, each as Latin words with one space before and after each."""
    spellings = {lower}
    if _DISGUISE_HINT.search(text if text.isascii() else lower):
        spellings |= {_fold(_INNER_CAPITAL.sub(" ", text)), _INNER_SIGNS.sub("", lower)}
        spellings |= _without_leet(lower)
    for spelling in spellings:
        words = (
            f" {b' '.join(spelling.encode('ascii', 'replace').translate(_LETTERS_ONLY).split()).decode()} "
        )
        yield words
        for run in _SPELT_OUT.findall(words):
            yield from _joined(run.replace(" ", ""))


def _without_leet(lower: str) -> set[str]:
    readings = _LEET_READINGS if "*" in lower else _LEET_READINGS[: 2 if "1" in lower else 1]

    def read(word: str, table: dict[int, int]) -> str:
        # A number is a number, but a lone digit may be a letter of a word that is spelt out.
        is_number = len(word) > 1 and len(word.strip("0123456789$")) < 2 and word[0] in "0123456789$"
        return word if is_number else word.translate(table)

    parts = re.split(f"({_LEET_WORD.pattern})", lower)
    return {
        "".join(read(part, table) if at % 2 else part for at, part in enumerate(parts)) for table in readings
    }


def _joined(letters: str) -> Iterator[str]:
    """Letters that were spelt out may follow one-letter words, as in "u r a ..."."""
    for start in range(4):
        yield f" {letters[start:]} "
        if letters[start : start + 1] not in _ONE_LETTER_WORDS:
            return


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    # A stem starts at the first of its repeated letters, which keeps the search linear, and not in "snigger".
    stems = "|".join(f"(?<![s{stem[0]}]){_stretched(stem)}" for stem in blocked_terms.SLUR_STEMS)
    return (
        re.compile(_any_word(blocked_terms.SLURS + blocked_terms.SEXUAL)),
        re.compile(f"{_any_word(blocked_terms.SLURS)}|{stems}"),
        re.compile(f" (?:{'|'.join(blocked_terms.INNOCENT)})(?= )"),
    )


def _any_word(terms: Iterable[str]) -> str:
    # Grouping by first letter lets the matcher pass over most terms at once.
    groups = [
        "|".join(map(_stretched, group))
        if first == "("
        else f"(?={first})(?:{'|'.join(map(_stretched, group))})"
        for first, group in groupby(sorted(terms), key=lambda term: term[0])
    ]
    return f" (?:{'|'.join(groups)})(?= )"


def _stretched(term: str) -> str:
    """Lets each letter repeat, but keeps a double letter double: Niger is a country."""

    def stretch(piece: re.Match[str]) -> str:
        if not (letter := piece["letter"]):
            return "(?:" if piece[0] == "(" else piece[0]
        if piece["optional"]:
            return f"{piece['run'][1:]}{letter}*+"
        return f"{piece['run']}{letter}*+"

    return re.sub(r"\(\?!|\(|(?P<run>(?P<letter>[a-z])(?P=letter)*)(?P<optional>\?)?", stretch, term)
