"""kptk inside other libraries. It stays empty, since spaCy imports it for every pipeline."""
