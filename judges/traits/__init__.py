"""The 18 traits, the four sources of their ratings, and the judge that explains itself with them."""
