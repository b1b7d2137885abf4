"""Reads the files that `turinggame judge` is given: transcripts, audio, and answers to tasks."""
