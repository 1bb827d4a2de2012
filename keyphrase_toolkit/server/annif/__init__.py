"""Annif's REST API, so that a cataloguing tool can switch by changing a URL."""
