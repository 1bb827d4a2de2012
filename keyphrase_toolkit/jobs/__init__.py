"""Whole jobs: labelling into a file, training, and evaluating."""
