"""The judge that weighs how a witness writes."""
