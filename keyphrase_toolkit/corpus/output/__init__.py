"""Labelled records as files: `layout` makes the rows, and each format has a module."""
