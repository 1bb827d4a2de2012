"""Stretches of a text that are words, but say nothing of its subject."""
