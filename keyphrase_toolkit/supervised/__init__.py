"""The supervised tier: models that learn from documents with keyphrases."""
