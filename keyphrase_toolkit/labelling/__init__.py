"""Whole jobs: from documents to their keyphrases, with whatever has to be learned first."""
