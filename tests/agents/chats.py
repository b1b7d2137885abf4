from agents.witness import Conversation
from turinggame.core.transcript import Message, Transcript


def chat(*lines, seed=1):
    """A line that starts with "> " is the witness's."""
    messages = [Message("B", line[2:]) if line.startswith("> ") else Message("A", line) for line in lines]
    return Conversation("round", seed, Transcript(tuple(messages)))
