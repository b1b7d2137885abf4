import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turinggame.core.errors import Invalid
from turinggame.core.screening import screen

SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


def refusal(text, **options):
    with pytest.raises(Invalid) as caught:
        screen(text, **options)
    return caught.value


@pytest.mark.parametrize(
    "text",
    [
        "こんにちは、元気ですか？コーヒーが好き。",
        "می\u200cخواهم بروم",
        "नमस्ते, आप कैसे हैं? क्\u200dष",
        "สวัสดีครับ น้ำ ที่นี่",
        "Tiếng Việt, crème brûlée, привет, 안녕하세요",
        f"👨\u200d👩\u200d👧 👍🏽 ❤\ufe0f 🏳\ufe0f\u200d🌈 🏴\u200d☠\ufe0f 1\ufe0f\u20e3 🇳🇿 🎉{SCOTLAND}",
        "<b>x</b> <script>alert(1)</script> &amp; {{7*7}}",
        "=1+1",
        "'; DROP TABLE rounds; --",
        "2*3*4 and 2 * 3 * 4 and 2**8",
        "snake_case, __init__ and a_b_c",
        "*you're",
        "f*** that sh*t",
        "#1 fan of C# #blessed",
        "¯\\_(ツ)_/¯ ^_^ -_- o_o ~hi~",
        "x² ½ ™ 5 °C",
    ],
)
def test_real_text_stays_as_typed(text):
    assert screen(text) == text


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  one\r\n\r\ntwo\t three\u00a0\u2028four ", "one two three four"),
        ("a\x00b\x07c\x1b\x7f\x9b", "abc"),
        ("half \ud83d a pair", "half a pair"),
        ("ze\u200bro\u200d wi\u200cdth\ufeff\u00ad\ufe0f", "zero width"),
        ("\u202eevil\u202c \u2066x\u2069", "evil x"),
        ("hi\U000e0068\U000e0069", "hi"),
        ("cafe\u0301", "café"),
        ("𝐛𝐨𝐥𝐝 𝓯𝓪𝓷𝓬𝔂 ℍ𝕚 𝟙", "bold fancy Hi 1"),
        ("it’s “fine”", 'it\'s "fine"'),
        ("well—maybe — not, 9–5…", "well - maybe - not, 9-5..."),
        ("**Sure!** I *really* do, _honestly_, ~~not~~", "Sure! I really do, honestly, not"),
        ("***both*** and **bold *and* more**", "both and bold and more"),
        ("*shrug*", "shrug"),
        ("## Title\nuse `ls` or\n```\npwd\n```", "Title use ls or pwd"),
        ("don`t, won`t", "don't, won't"),
    ],
)
def test_what_would_tell_or_harm_is_normalised(typed, shown):
    assert screen(typed) == shown


def test_a_pile_of_marks_is_cut_down():
    shown = screen("z" + "".join(map(chr, range(0x300, 0x340))) + "a" + "\u0e49" * 50)
    assert sum(unicodedata.category(character) == "Mn" for character in shown) <= 4


@pytest.mark.parametrize("text", ["", " \n\t", "\x00", "\u200b\u200d", "\u3164\u2800", "\ufe0f"])
def test_nothing_visible_is_empty(text):
    assert refusal(text).code == "empty"


def test_the_limit_counts_characters_as_typed():
    assert screen("😀" * 300) == "😀" * 300
    assert (refusal("a" * 301).code, refusal("abcd", limit=3).code) == ("too_long", "too_long")
    assert "301" in refusal("a" * 301).message


def test_spelling_out_a_sign_does_not_push_a_message_over():
    assert screen("a" * 297 + "—b…") == "a" * 297 + "-b."


@pytest.mark.parametrize(
    "text",
    [
        "see https://example.com/a",
        "HTTP://localhost",
        "www.example.se",
        "example.com",
        "join discord.gg/abc",
        "t.me/someone",
        "[here](ftp://x)",
        "me@example.org",
        "example dot com",
        "example[.]net",
        "ｅｘａｍｐｌｅ．ｃｏｍ",
        "exam\u200bple.c\u200bom",
        "192.0.2.1:8080",
    ],
)
def test_links_are_blocked(text):
    error = refusal(text)
    assert (error.code, "a link" in error.message) == ("blocked", True)


@pytest.mark.parametrize(
    "text",
    [
        "you faggot",
        "FaGgOt!",
        "f4gg0t",
        "faaaaggggot",
        "f" + "a" * 200 + "g",
        "u r a f a g",
        "f.a.g.g.o.t",
        "fag-got",
        "f\u0430gg\u043et",
        "fäggöt",
        "𝐟𝐚𝐠𝐠𝐨𝐭",
        "ⓕⓐⓖ",
        "fa\u200bggot",
        "n1gger",
        "n!gga",
        "n*gga",
        "xXnigger99",
        "$lut",
        "s1ut",
        "r 3 t a r d",
        "a Maine coon and a coon",
    ],
)
def test_slurs_are_blocked_through_disguises(text):
    error = refusal(text)
    assert (error.code, "a slur" in error.message) == ("blocked", True)


@pytest.mark.parametrize(
    "text",
    [
        "send nudes",
        "i'm so hornyyy",
        "p0rn",
        "p*rn",
        "P O R N",
        "wanna have sex?",
        "suck my dick",
        "show me your boobs",
        "BigDildo",
        "dildo_99",
    ],
)
def test_sexual_content_is_blocked(text):
    error = refusal(text)
    assert (error.code, "sexual content" in error.message) == ("blocked", True)


@pytest.mark.parametrize(
    "text",
    [
        "I live in Scunthorpe, near Penistone, not Sussex or Essex",
        "S c u n t h o r p e",
        "my therapist likes grapes, shiitake, cocktails and cumin",
        "Niger and Nigeria; he sniggered at the raccoon",
        "a classic analysis of the title, by Dickens and Hitchcock",
        "she rapped, he was rapping, it was a con",
        "Homo sapiens, summa cum laude, a Maine Coon, a chink in the armour",
        "Dick Van Dyke read Moby Dick to my pussy cat",
        "flame retardant, spicy, Pakistan, Japan, Siriporn",
        "who're you? the pen is mine",
        "what sex are you",
        "I'm gay, she's a lesbian and he is trans",
        "fuck, that's shit. damn you, don't be a dick",
        "fuck you, I don't want to fuck up",
        "ok.so what.it is 3.14 or 1.2.3, e.g. at 5 p.m.",
        "node.js/react and ASP.NET in the dot com bubble",
        "call 7175 or 8008135 for $100, in the 90s",
    ],
)
def test_ordinary_talk_is_not_blocked(text):
    assert screen(text) == text


AWKWARD = st.sampled_from(
    [
        *"ae1 \n*_~`#—…’\x00\ud800\u0301\u0323\u0344\u0f73\u200b\u200c\u200d\ufe0f\u20e3می👨❤𝐚\u0958",
        "**",
        "# ",
        SCOTLAND,
    ]
)


@settings(max_examples=300)
@given(st.lists(AWKWARD | st.characters(), max_size=30).map("".join))
def test_the_result_is_storable_within_the_limit_and_final(text):
    try:
        shown = screen(text, limit=30)
    except Invalid as error:
        assert error.code in {"too_long", "empty", "blocked"}
        return
    assert 0 < len(shown) <= 30
    assert b"\x00" not in shown.encode()
    assert screen(shown, limit=30) == shown


def test_deeply_nested_markdown_is_final_too():
    shown = screen("*aa " * 30 + "x" + " aa*" * 30)
    assert "*" not in shown
    assert screen(shown) == shown
