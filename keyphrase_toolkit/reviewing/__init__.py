"""A local page on which a user judges suggested phrases, and the ranker learns from them."""
