"""How a witness talks to a language model. Only `sdk` imports the slow `openai` package."""
