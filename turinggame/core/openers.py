"""Opening suggestions. Agents may use them too, or one sent word for word would prove a person."""

OPENERS = (
    "what did you have for breakfast?",
    "what can you hear right now?",
    "tell me something boring about your day",
    "what's the last thing that annoyed you?",
    "what's on your left?",
    "convince me you're real",
    "what's an overrated food?",
    "how did you end up on this site?",
    "what song is stuck in your head?",
    "what are you putting off right now?",
    "worst haircut you ever had?",
    "what's the weather doing there?",
    "what did you last lose?",
)
