"""The values of `Keyphrase.source` in this tier."""

BANK = "bank"
SCATTERED = "scattered"
NEIGHBOURS = "neighbours"
NEAREST = "nearest"
GENERATOR = "generator"
