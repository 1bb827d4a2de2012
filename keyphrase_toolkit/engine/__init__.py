"""What both tiers run on: embeddings, neighbour search, the final list and saved folders."""
