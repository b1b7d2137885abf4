"""Phrases that give an assistant away. Their weights are set by hand: no corpus here has enough to learn."""

from judges.style.cues import Spot, phrases
from judges.text.reading import Reading

NAME = "an assistant's stock phrases"

_MACHINE = "ai|artificial intelligence|chat ?bot|(?:ai|virtual|digital) assistant|computer program"
_CERTAIN = (
    f"(?:as|im|i am) (?:just |only )?an? (?:{_MACHINE}|(?:large )?language model)"
    "|i (?:dont|do not) have (?:personal|a physical|real time|the ability to)"
    "|how (?:can|may) i (?:assist|help) you|(?:happy|here|glad) to (?:assist|help you with)"
    "|anything else (?:i can (?:help|assist)|you(?:d| would) like to (?:know|discuss|ask|talk))"
    "|my (?:training data|knowledge cutoff)|i apologi[sz]e for (?:the|any) (?:confusion|misunderstanding)"
)
_LIKELY = (
    "(?:happy|here) to help|feel free to (?:ask|share|reach)|let me know if you (?:have|need|would|want)"
    "|thank you for (?:asking|sharing)|(?:thats|what) an? (?:great|excellent|wonderful) question"
    "|i (?:cant|cannot) (?:help|assist) with|its (?:important|worth) (?:to note|noting|to remember)"
)
# In log odds.
_FINDS = ((phrases(_CERTAIN), -2.5), (phrases(_LIKELY), -0.8))
_MOST = 3


def giveaways(reading: Reading) -> list[tuple[Spot, float]]:
    """Where each is, and its pull."""
    return [(spot, pull) for find, pull in _FINDS for spot in find(reading)][:_MOST]
