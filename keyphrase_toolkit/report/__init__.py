"""Documents and their keyphrases as one HTML file, which needs no network."""
