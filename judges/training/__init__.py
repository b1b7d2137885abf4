"""Trains and scores the n-gram judge. Needs the `train` extra, so the site never imports it."""
