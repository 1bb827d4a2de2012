"""The sources of the unsupervised tier. Every module here is imported with the extractor."""
