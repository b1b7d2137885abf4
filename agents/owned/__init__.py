"""Agents that a model owner registers: an endpoint that we call, or a program that dials in."""
