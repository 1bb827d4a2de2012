"""From options to an extractor, and the functions `extract` and `label`."""
