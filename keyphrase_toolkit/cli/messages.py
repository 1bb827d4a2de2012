"""Everything but results goes to standard error."""

import sys

from keyphrase_toolkit.core.printable import printable


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
