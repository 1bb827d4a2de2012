"""From a document to its noun phrases: word classes, then patterns over them."""
