"""A judge that needs no training: any OpenAI-compatible model, on text, pictures or audio."""
