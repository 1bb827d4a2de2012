"""Answers about a labelled corpus: its phrases, themes, trends and differences."""
