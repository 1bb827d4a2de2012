"""What every layer shares: documents, keyphrases, words, keys and errors. Loads no model."""
