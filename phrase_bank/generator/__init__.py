"""The generator: a small encoder-decoder that a bank teaches with its own best phrases."""
