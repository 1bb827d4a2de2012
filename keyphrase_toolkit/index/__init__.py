"""Vectors of words and phrases, and the search for the nearest phrases and documents."""
