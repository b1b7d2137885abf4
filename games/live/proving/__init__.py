"""The questioner's side of "Prove you're human"."""
