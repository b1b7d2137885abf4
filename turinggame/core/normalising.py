"""Puts text in the one form that a keyboard and a language model could both have produced."""

import re
import unicodedata
from functools import lru_cache

_LONG_DASH = "\N{EM DASH}"
_TYPOGRAPHY = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u2033", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    "\N{HORIZONTAL BAR}": _LONG_DASH,
    "\N{HORIZONTAL ELLIPSIS}": "...",
    # Letters and symbols by category, yet they draw nothing.
    **dict.fromkeys("\u115f\u1160\u3164\uffa0\u2800", " "),
    **dict.fromkeys("\u034f\u17b4\u17b5\ufffc", ""),
}
_JOINER, _NON_JOINER = "\N{ZERO WIDTH JOINER}", "\N{ZERO WIDTH NON-JOINER}"

_ASCII_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")
# A keycap emoji starts with an ASCII character. Only three flags are spelt with invisible tag characters.
_BEYOND_ASCII = re.compile(
    "(?P<whole>[0-9#*]\ufe0f?\u20e3|\U0001f3f4\U000e0067\U000e0062"
    "(?:\U000e0065\U000e006e\U000e0067|\U000e0073\U000e0063\U000e0074|\U000e0077\U000e006c\U000e0073)"
    "\U000e007f)|[^\x00-\x7f](?:(?!\U0001f3f4\U000e0067)[^\x00-\x7f])*+"
)
_LONG_DASHES = re.compile(f"{_LONG_DASH}+")
# Arabic to Sinhala, Myanmar, Khmer and Mongolian spell words with the joiners.
_JOINING_SCRIPT = re.compile("[\u0600-\u0dff\u1000-\u109f\u1780-\u18af\ufb50-\ufdff\ufe70-\ufefc]")
_EMOJI = re.compile("[\xa9\xae\u203c-\u2bff\u3030\u303d\u3297\u3299\ufe0f\U0001f000-\U0001faff]")
_VARIATION_SELECTOR = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Enough for polytonic Greek, and for a Burmese or Tibetan stack.
_MOST_ACCENTS, _MOST_MARKS = 3, 5
_ACCENT = re.compile("[\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]")

_MARKUP_SIGNS = re.compile("[*_~`#]")
_HEADING = re.compile(r"^[ \t]*(?:#{1,6}[ \t]+(?=\S))+", re.MULTILINE)
_BACKTICK_APOSTROPHE = re.compile(r"(?<=[A-Za-z])`(?=[a-z])")
_SPANS = [
    re.compile(r"(?<!`)`++([^`]++)`+"),
    re.compile(r"(?<![A-Za-z0-9*])\*{1,3}+(?=[\w\"'(])([^*]++)(?<!\s)\*{1,3}+(?![A-Za-z0-9*])"),
    re.compile(r"(?<![^\s(\"])_(?=[^\W_]{2})([^_]++)(?<!\s)_(?!\w)"),
    re.compile(r"(?<!~)~~(?=\w)([^~]++)(?<!\s)~~"),
]
_MOST_PASSES = 5


def normalise(text: str) -> str:
    """One line, with no invisible characters, typographer's punctuation or markdown. Idempotent."""
    if text.isascii() and text.isprintable() and not _MARKUP_SIGNS.search(text):
        return " ".join(text.split())
    # Taking one thing out can bare another. Counting the passes keeps the time linear.
    for _ in range(_MOST_PASSES):
        before, text = text, _one_pass(text)
        if text == before:
            return text
    return normalise(_MARKUP_SIGNS.sub("", text)) if _MARKUP_SIGNS.search(text) else text


def _one_pass(text: str) -> str:
    text = _ASCII_CONTROLS.sub("", text)
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda run: run["whole"] or _plain_run(run[0]), text)
        text = _LONG_DASHES.sub(" - ", unicodedata.normalize("NFC", text))
    if _MARKUP_SIGNS.search(text):
        text = _BACKTICK_APOSTROPHE.sub("'", _HEADING.sub("", text))
        for span in _SPANS:
            text = span.sub(r"\1", text)
    return " ".join(text.split())


def _plain_run(run: str) -> str:
    """A stretch of characters beyond ASCII, less those that have no work to do where they stand."""
    kept: list[str] = []
    marks = 0
    for at, character in enumerate(run):
        last = kept[-1] if kept else " "
        if character in (_JOINER, _NON_JOINER):
            following = run[at + 1 : at + 2]
            in_emoji = character == _JOINER and _EMOJI.match(last) and _EMOJI.match(following)
            if in_emoji or _JOINING_SCRIPT.match(last):
                kept.append(character)
            continue
        plain, is_mark = _plain_character(character)
        if is_mark and not _mark_belongs(character, last, marks):
            continue
        if plain:
            kept.append(plain)
            marks = marks + 1 if is_mark else 0
    return "".join(kept)


def _mark_belongs(mark: str, last: str, marks_before: int) -> bool:
    if _VARIATION_SELECTOR.match(mark):
        return not marks_before and bool(_EMOJI.match(last) or "\u3400" <= last <= "\u9fff")
    return mark != last and marks_before < (_MOST_ACCENTS if _ACCENT.match(mark) else _MOST_MARKS)


@lru_cache(maxsize=4096)
def _plain_character(character: str) -> tuple[str, bool]:
    """What stands for the character, and whether it is a mark that stacks on the one before."""
    if character in _TYPOGRAPHY:
        return _TYPOGRAPHY[character], False
    if character.isspace():
        return " ", False
    category, code = unicodedata.category(character), ord(character)
    never_assigned = code & 0xFFFE == 0xFFFE or 0xFDD0 <= code <= 0xFDEF
    reserved_invisible = category == "Cn" and (code >= 0xE0000 or code == 0x2065 or 0xFFF0 <= code <= 0xFFF8)
    if category in ("Cc", "Cf", "Cs", "Co") or never_assigned or reserved_invisible:
        return "", False
    # The mathematical alphabets. U+2139 is among them, but is typed as an emoji.
    if code != 0x2139 and unicodedata.decomposition(character).startswith("<font>"):
        return unicodedata.normalize("NFKC", character), False
    return character, category in ("Mn", "Me") or unicodedata.combining(character) > 0
