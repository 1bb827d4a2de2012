"""The one training loop, with its settings and checkpoints."""
