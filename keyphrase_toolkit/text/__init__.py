"""From a text to its words, their offsets and their keys, in each language."""
