"""What every layer shares: documents, keyphrases, options and errors. It loads no model."""
