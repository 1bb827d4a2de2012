"""A user's ranker: the built-in model, corrected on their labelled documents."""
