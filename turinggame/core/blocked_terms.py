"""The English words that screening refuses. This file is offensive by necessity.

Each term is a regular expression over lower-case words with single spaces between them, and matches
whole words only. Any letter in it may be repeated. Ordinary swearing is not listed, and nor are the
plain words for sex, gender and sexuality.
"""

SLURS = (
    # Race, origin and religion
    "nigg(a|ah|az|uh|ur|er)s?", "niglets?", "negroids?", "coons?", "darkies?", "darky", "jigaboos?",
    "porch ?monkeys?", "jungle ?bunn(y|ies)", "golliwogs?", "wogs?", "kaffirs?", "chinks?", "chinky",
    "ching ?chong", "gooks?", "japs", "zipperheads?", "spics?", "wetbacks?", "beaners?", "pakis?",
    "ragheads?", "towel ?heads?", "camel ?jockeys?", "kikes?", "yids?", "heebs?", "dagos?", "gyppos?",
    "pikeys?", "injuns?", "squaws?", "heil hitler", "sieg heil", "gas the jews",
    # Sexuality and gender
    "fags?", "fagg?(ot|it)(s|ry)?", "faggy", "dykes?", "lesbos?", "homos?", "poofters?", "batty ?boys?",
    "trann(y|ie|ies)", "troons?", "shemales?", "cunts?", "sluts?", "slutty", "whores?",
    # Disability
    "retard(s|ed)?", "fucktards?", "libtards?", "mongoloids?",
)  # fmt: skip

# Refused even inside a longer word, as in a username.
SLUR_STEMS = ("nigger", "faggot")

_WHOSE = "(my|your|ur|his|her|their)"
_PARTS = "(cocks?|dicks?|penis|puss(y|ies)|vagina|boobs|breasts|nipples?)"

SEXUAL = (
    "porn(o|os|s|hub|stars?|ography|ographic)?", "hentai", "onlyfans", "xvideos", "milfs?", "bdsm",
    "blow ?jobs?", "handjobs?", "rim ?jobs?", "footjobs?", "deepthroat(s|ed|ing)?", "gangbang(s|ed)?",
    "cunnilingus", "fellatio", "bukkake", "cumshots?", "cums?", "cumm(ing|ed)", "jizz(ed|ing)?", "semen",
    "orgasms?", "orgy", "orgies", "ejaculat(e|es|ed|ing|ion)", "mast(u|e)rbat(e|es|ed|ing|ion)",
    "jerk(s|ed|ing)? (me |you |him )?off", "jack(s|ing)? (me |you |him )?off", "wanking", "dildos?",
    "butt ?plugs?", "fleshlights?", "clit(s|oris)?", "tits", "titties", "boners?", "horny", "nudes",
    "sext(s|ed|ing)?", "cyber ?sex", "(anal|oral|phone|rough) sex", "sex (toys?|slaves?|chat|tapes?)",
    "(have|having) sex", "sex with (me|you|u|him|her)", "make love to (me|you|u)", "doggy ?style",
    "(wanna|want to|lets|let s) fuck(?! (up|off|around|about|with|it) )", "fuck me (hard|harder|daddy)",
    "dick ?pics?", "(naked|nude|topless) (pics?|pictures?|photos?|selfies?)", "(are|r) (you|u) naked",
    "take off your (clothes|bra|panties|underwear)", "(hard|throbbing|erect) (cock|dick|penis)",
    "(wet|tight) pussy", f"{_WHOSE} (big |huge |hard )?(cock|dick|pussy)",
    f"(suck|lick|touch|rub|strok|grab|show( me)?|see)(e|s|ed|ing)? ({_WHOSE} |a )?{_PARTS}",
    "rap(e|es|ed|ist|ists)", "raping", "incest", "bestiality", "jailbait", "lolicon",
)  # fmt: skip

# Taken out of a text before it is searched. These are matched as written.
INNOCENT = (
    "maine coons?", "coon (cats?|hounds?|rapids)", "chinks? (in|of)", "spic (and|n) span", "van dyke",
    "offa s dyke", "homo (sapiens?|erectus|habilis|deus|economicus|neanderthalensis)", "kaffir limes?",
    "squaw (peak|valley|creek)", "(in|on|of|from|to|visit|visited) lesbos", "cum laude", "cummings",
    "(blue|great|coal|bearded|tailed) tits", "horny toads?", "oil ?seed rape", "rape (seed|oil)",
    "pussy (cats?|willows?)", "dick (tracy|cheney|grayson|s sporting)", "moby dick",
    # Ordinary words that are a listed one with a letter doubled.
    "rapp(ed|ing)", "bonners?", "seemen",
)  # fmt: skip
