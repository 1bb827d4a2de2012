"""The generator: a small encoder-decoder that is trained on its bank's best phrases."""
