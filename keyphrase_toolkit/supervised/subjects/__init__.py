"""Subject indexing that is learned from a catalogue, over all the terms of a vocabulary."""
