"""ELIZA: Weizenbaum's 1966 method, with a script written for a chat between strangers."""

from agents.eliza.engine import Eliza

__all__ = ["Eliza"]
