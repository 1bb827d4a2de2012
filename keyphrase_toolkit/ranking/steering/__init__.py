"""A second pass over the lists of either tier, for the options that steer them."""
