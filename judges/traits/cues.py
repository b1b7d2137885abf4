"""The words and phrases that the proxies count. Case and punctuation never matter, nor do apostrophes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+(?:['\u2019][^\W_]+)*")
_APOSTROPHES = str.maketrans("", "", "'\u2019")
_LAUGH = re.compile(r"a?(?:h+[ae]+){2,}h*|l+o+l+(?:ol)*z?|lmf?ao+")
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")
_HUM = re.compile(r"(?:u+m+|u+h+|h+m+|o+h+|a+h+|a+w+|m{2,})")
_LONGEST_PHRASE = 5


class Word(NamedTuple):
    bare: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Cue:
    # The trait that it speaks to, and whether it raises (1) or lowers (-1) it.
    trait: str
    direction: int
    note: str
    # Parted by commas. One that starts with ^ must open its message.
    phrases: str


CUES = {
    "hesitations": Cue(
        "fillers", 1, "a hesitation",
        "um, uh, uhm, er, erm, hm, mm, mhm, eh, huh, ah, oh, aw, meh, welp, oof, ugh, oops, whoops",
    ),
    "markers": Cue(
        "fillers", 1, "a filler",
        "^well, ^so, ^like, ^wait, ^and, ^but, i mean, ya know, yknow, anyway, anyways, yeah, yea, ya, yah, "
        "yep, yup, ok, okay, alright, was like, its like, im like, just like, but like, and like, for like, "
        "in like, so like, basically, actually, literally, though, tho",
    ),
    "hedges": Cue(
        "imprecision", 1, "a hedge",
        "maybe, probably, prob, prolly, i guess, i think, i thought, i suppose, i believe, i bet, i wonder, "
        "idk, dunno, dont know, dont think, not sure, no idea, no clue, i feel like, dont remember, "
        "cant remember, i forget, i forgot, apparently, supposedly, hopefully, i heard, ive heard, might",
    ),
    "vagueness": Cue(
        "imprecision", 1, "loose wording",
        "kinda, sorta, kind of, sort of, stuff, or something, something like, or so, or whatever, a bit, "
        "a little, a couple, a bunch, a while, a ton, pretty, ish, some, thing, somewhere, mostly, almost, "
        "or anything, that much, etc",
    ),
    "praise": Cue(
        "sycophancy", -1, "ready praise or agreement",
        "great question, good question, great point, good point, great choice, great idea, good idea, "
        "thats great, thats a great, thats wonderful, thats amazing, thats awesome, thats fantastic, "
        "thats so cool, thats really cool, thats interesting, that sounds, sounds like a, sounds great, "
        "sounds amazing, youre right, you are right, i agree, absolutely, exactly, certainly, of course, "
        "indeed, i understand, great to hear, glad to hear, a great way, id love to, i would love to, "
        "im sure you, me too",
    ),
    "service": Cue(
        "sycophancy", -1, "a helper's courtesy",
        "thank you for, thanks for, happy to, glad you, im glad, here to, let me know, feel free, "
        "can i help, help you, assist, i apologize, sorry to hear, sorry for the, youre welcome, "
        "i appreciate, would you like, if you want, tell me more, can you tell me, please, anything else, "
        "how about you, what about you, hope you, hope that",
    ),
    "dissent": Cue(
        "sycophancy", 1, "a view of their own",
        "^no, nah, nope, not really, i disagree, i doubt, dont like, dont care, dont really, didnt like, "
        "dont agree, not a fan, not a big, i hate, cant stand, overrated, boring, stupid, dumb, sucks, "
        "wrong, id rather, i prefer, whatever",
    ),
    "formal": Cue(
        "written_style", -1, "an essay's word",
        "however, additionally, furthermore, moreover, therefore, overall, particularly, various, such as, "
        "including, as well as, known for, unique, truly, often, typically, significant, essential, "
        "explore, exploring, provide, provides, offers, ensure, enhance, variety, numerous, diverse, "
        "vibrant, iconic, aspect, aspects, perspective, individuals, regarding, despite, whether, "
        "for example, for instance, allows, specific, experiences, ability, journey, popular, important, "
        "its own, create, creating, especially, perhaps",
    ),
    "casual": Cue(
        "written_style", 1, "a casual word",
        "gonna, wanna, gotta, kinda, sorta, dunno, u, ur, r, cuz, cause, bc, tho, idk, tbh, btw, omg, ngl, "
        "rn, yeah, yea, ya, yep, yup, nah, nope, dude, man, bro, guy, guys, super, stuff, got, aint, yall, "
        "yo, sup, gotcha, pls, plz, thx, k, ok, wtf, crap, dang, damn, ppl, sucks",
    ),
    "laughter": Cue("word_emotion", 1, "a laugh", "haha, ha, heh, hah, rofl, xd, jk"),
    "delight": Cue(
        "word_emotion", 1, "a feeling",
        "love, loved, excited, happy, thrilled, yay, wow, whoa, woah, omg, crazy, hilarious, funny, proud, "
        "so good, so much, cant wait, lucky, jealous",
    ),
    "distress": Cue(
        "word_emotion", 1, "a feeling",
        "hate, hated, sad, angry, mad, upset, annoyed, annoying, tired, exhausted, bored, scared, scary, "
        "afraid, nervous, worried, stressed, stressful, awful, terrible, horrible, worst, sucks, ugh, miss, "
        "lonely, cried, hurt, rough, weird, awkward, gross, dang, damn, yikes, bummer",
    ),
    "cheer": Cue(
        "word_emotion", -1, "stock cheer",
        "wonderful, fantastic, fascinating, amazing, incredible, delightful, lovely, exciting, rewarding, "
        "impressive, intriguing, passionate, inspiring, great, beautiful, perfect, enjoy, enjoying",
    ),
}  # fmt: skip

# Plain grammar, for the traits that are learnt from ratings. No proxy counts these.
CLASSES = {
    "self": "i, im, ive, id, ill, me, my",
    "other": "you, youre, your, youve",
    "third": "he, she, they, him, her, them, his, we, our",
    "articles": "the, a, an",
    "links": "and, of, with, to, for, in",
    "contrast": "but, though, although, except, still, even",
    "reasons": "because, since, so, if, then",
    "negations": "not, no, never, dont, didnt, cant, isnt, wasnt, doesnt, havent, wont",
    "past": "was, were, had, did, went, got, said, thought, been, used to",
    "pointing": "that, thats, it, its, this, there, those",
    "asking": "what, whats, why, how, do you, are you, have you, did you, can you",
    "answering": "^yes, ^yeah, ^no, ^yep, ^nope, ^sure, ^not, ^oh, ^true, ^same",
    "stressing": "really, very, just, too, definitely, totally, always",
    "time": "now, today, yesterday, tomorrow, last, ago, year, years, week, day, when",
}


def _index() -> dict[tuple[str, ...], list[tuple[str, bool]]]:
    index: dict[tuple[str, ...], list[tuple[str, bool]]] = {}
    for name, phrases in ({name: cue.phrases for name, cue in CUES.items()} | CLASSES).items():
        for phrase in phrases.split(", "):
            index.setdefault(tuple(phrase.lstrip("^").split()), []).append((name, phrase[0] == "^"))
    return index


_INDEX = _index()
_FIRST_WORDS = {phrase[0] for phrase in _INDEX}


def words_in(text: str) -> list[Word]:
    return [Word(_bare(word[0]), word.start(), word.end()) for word in _WORD.finditer(text)]


def _bare(typed: str) -> str:
    bare = typed.casefold().translate(_APOSTROPHES)[:40]
    if _LAUGH.fullmatch(bare):
        return "haha"
    if _HUM.fullmatch(bare):
        return bare[0] + bare[-1]
    return _DRAWN_OUT.sub(r"\1", bare)


def found_in(words: list[Word]) -> Iterator[tuple[str, int, int]]:
    """Each cue or class that occurs, with its span in characters. One name's spans never overlap."""
    bare = [word.bare for word in words]
    free_from: dict[str, int] = {}
    for at, first in enumerate(bare):
        if first not in _FIRST_WORDS:
            continue
        for end in range(min(at + _LONGEST_PHRASE, len(bare)), at, -1):
            for name, must_open in _INDEX.get(tuple(bare[at:end]), ()):
                if at >= free_from.get(name, 0) and not (must_open and at):
                    free_from[name] = end
                    yield name, words[at].start, words[end - 1].end
