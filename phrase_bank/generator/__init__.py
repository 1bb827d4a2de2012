"""A generator, trained on its bank's own phrases: a suggester, or AutoKeyGen's LSTM."""
