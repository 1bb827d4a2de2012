"""The BIO-X tagger, which finds the keyphrases that are in the text."""
