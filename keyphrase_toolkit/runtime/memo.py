"""A cache for functions that are asked about every word of a corpus."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from keyphrase_toolkit.core.settings import CACHED_WORDS

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class _Memo(dict[Key, Value]):
    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= CACHED_WORDS:
            self.clear()
        value = self[key] = self._function(key)
        return value


def memoised(function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """Cache a function of one argument. A full cache begins anew.

    A hit costs half of `lru_cache`'s, which keeps its entries in order of use.
    """
    return _Memo(function).__getitem__
