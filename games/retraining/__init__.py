"""Teaches the trained judges from what this site may teach them, and promotes those that do better."""
