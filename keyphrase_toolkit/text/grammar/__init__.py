"""The classes of words, and which runs of them are candidate phrases."""
