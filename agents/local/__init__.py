"""The local language model as a witness: it continues a chat log in which it has a persona's part."""
