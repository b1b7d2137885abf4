"""The judge that reads character n-grams."""
