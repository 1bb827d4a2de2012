"""The pipeline of both tiers: sources, features, a scorer and selection."""
