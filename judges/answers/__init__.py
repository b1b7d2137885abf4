"""Trained judges of one answer to a task: a word, a caption, a colour, objects or gaze."""
