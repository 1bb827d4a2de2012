"""Documents in from files, and keyphrases out to them."""
