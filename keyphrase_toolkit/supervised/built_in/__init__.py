"""The model that ships with kptk: a learned ranker of present phrases, and a suggester."""
