"""Rounds between two agents, which only the AI judges score."""
