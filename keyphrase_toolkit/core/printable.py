"""Users' text kept as text when it is shown."""

import re

CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Return the text with nothing in it that a terminal would obey."""
    return CONTROL.sub(" ", text)
