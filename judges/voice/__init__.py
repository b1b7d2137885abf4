"""The voice judge: a linear head on the first blocks of frozen speech encoders."""
