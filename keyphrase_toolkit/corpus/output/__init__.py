"""Labelled records as files: `layout` makes rows, `records` copies bibliographic records."""
