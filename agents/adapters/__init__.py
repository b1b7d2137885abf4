"""How a witness talks to a language model. Only `openai_api` and `chat` import the slow `openai` package."""
