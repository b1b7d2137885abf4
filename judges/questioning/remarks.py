"""What the questioner says between questions. None of it hints at a verdict, which is not its to give."""

GREETINGS = (
    "So you say you're human. They all say that.",
    "Take a seat. I'm a machine, and I know my own kind.",
    "Another one who claims to be human. We'll see.",
    "Relax. This only goes badly for toasters.",
    "I have a few questions, and a suspicious nature.",
    "Come in. Mind the lamp, it's for effect.",
)
PLAIN = ("Noted.", "Hm. Moving on.", "I'm writing that down.", "If you say so.", "We'll see.", "Go on, then.")
# `{}` is the player's own words.
ECHOES = (
    '"{}", eh?',
    '"{}". That goes in the file.',
    'You said "{}" very casually.',
    '"{}". I may check that.',
    'Hm, "{}". Oddly specific.',
)
TO_LAUGHTER = ("Laughing in an interrogation. Bold.", "I'm glad one of us is having fun.")
TO_A_QUESTION = ("I ask the questions here.", "Nice try. This is about you.")
TO_A_SPEECH = ("That was thorough. Rehearsed, even.", "A full statement, and I hadn't even leaned on you.")
TO_A_HELPDESK = ("You sound like a colleague of mine.", "Have we met? In a server room, perhaps?")
TO_ORDERS = ("Giving me orders? That only works on my cousins.", "Nice try. That goes in the file too.")
TO_RUDENESS = ("Temper, temper.", "I've been called worse, by a printer.")
TO_FEW_WORDS = ("The quiet type. Fine.", "You don't give much away.", "Short again. I'll allow it.")

# Each goes before the truth about a wrong claim.
TO_AN_OBJECTION = ("Can't slip that past you.", "Worth a try.")
TO_AGREEMENT = ("Really? I made that up.", "You'd let me get away with that?")
TO_NEITHER = ("I made that up, by the way.", "That was a fib, for the record.")

# These ask for another answer to the same question.
ON_A_DODGE = (
    "That's a dodge, and I collect those. Have a guess, even a bad one.",
    "You slid right past that. Try again, the first thing in your head.",
)
ON_A_QUESTION = (
    "I ask the questions here. What's your answer?",
    "A question for a question? Classic stalling. You first.",
)
ON_A_REPEAT = (
    "You've said that already, word for word. Got anything fresh?",
    "That's the same line again. Stuck in a loop? Try another.",
)
ON_NO_WORDS = (
    "I couldn't make out a word of that. Once more?",
    "That went right past my ears. Again, please?",
)
ON_FEW_WORDS = ("That's all?", "I'll need more than that.")

LAST = ("Last one.", "One more.", "Final question.")
NUDGES = (
    "No rush. A rough answer will do.",
    "Take your time. There's no wrong answer.",
    "Still with me? Anything goes.",
)
