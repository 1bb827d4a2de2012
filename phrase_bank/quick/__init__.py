"""The fast preset: the default formulas over columns of a whole batch, with static vectors."""
