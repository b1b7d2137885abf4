"""How common a bare word is in English. The list owes nothing to a corpus that a judge is scored on."""

from functools import cache, lru_cache
from pathlib import Path

# The ranks of a listed word with an ending, and of any other word.
DERIVED, UNKNOWN = 25_000, 40_000
# Commoner words than this are mostly grammar.
SMALL_WORD_RANK = 150

_CONTRACTIONS = """
    0 im ive id ill youre youve youd youll hes shes weve theyre theyve theyd theyll thats whats theres heres
    lets hows whos wheres itll dont doesnt didnt isnt arent wasnt werent cant couldnt wouldnt shouldnt wont
    havent hasnt hadnt aint
"""
_CHAT_WORDS = """
    lol haha hahaha hehe lmao lmfao idk tbh omg btw ngl imo rn fr bc u ur r ya yeah yep yup nah nope kinda
    gonna wanna gotta dunno bruh hmm oh ok okay hi hello hey yo wow thanks awesome
    wbu hbu sup wassup cuz coz cos tho thx ty pls plz ppl jus nvm ikr smh wtf prolly lil imma yall
"""
# The list holds these from names and quotations. In a chat they mean another language.
_FOREIGN = """
    al aux avec ben bien como con da dans das de dei del della dem den der des di die dos du een ein eine el
    ella en es est esta et het ich il ist je la las le les los lo ma mais mas mi mit mon na ne nicht non nous
    och os ou para pas por pour que qui se si sie su sur te ti tu un una und une van von vous zu
"""
_ENDINGS = ("s", "es", "ed", "d", "ing", "in", "ly", "er", "ers", "y", "est", "ful", "ness", "able")
# The list is from books, where these are rare or missing.
CONTRACTION_RANK, CHAT_RANK = 300, 1000


@cache
def _ranks() -> dict[str, int]:
    _, _, listed = Path(__file__).with_name("english.txt").read_text(encoding="utf-8").partition("\n")
    foreign = set(_FOREIGN.split())
    ranks = {word: rank for rank, word in enumerate(listed.split()) if word not in foreign}
    ranks |= dict.fromkeys(_CONTRACTIONS.split(), CONTRACTION_RANK)
    return ranks | dict.fromkeys(_CHAT_WORDS.split(), CHAT_RANK)


@lru_cache(maxsize=50_000)
def rank(word: str) -> int:
    """0 for the commonest word."""
    ranks = _ranks()
    if word in ranks:
        return ranks[word]
    stems = (word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending))
    is_derived = any(form in ranks for stem in stems if len(stem) > 2 for form in _forms(stem))
    return DERIVED if is_derived else UNKNOWN


def _forms(stem: str) -> tuple[str, ...]:
    undoubled = stem[:-1] if stem[-1] == stem[-2] else stem
    return stem, stem + "e", undoubled, stem[:-1] + "y" if stem[-1] == "i" else stem
