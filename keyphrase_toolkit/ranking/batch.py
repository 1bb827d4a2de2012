"""Documents that are ranked together, and the work that their sources and features share."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from keyphrase_toolkit.core.document import Document
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.index.embedding import Embedder
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.kept import KeptAnalyses
from keyphrase_toolkit.text.languages import Language

T = TypeVar("T")
Arguments = ParamSpec("Arguments")


class Batch:
    """Analysed documents. `batch[Kind]` is the part of that type, such as a bank or a model."""

    def __init__(
        self,
        documents: Sequence[Document],
        language: Language,
        embedder: Embedder,
        options: Options,
        parts: Iterable[object] = (),
    ) -> None:
        self._parts: dict[type, Any] = {type(part): part for part in parts}
        analyse = self[KeptAnalyses].take if KeptAnalyses in self else Analysis.of
        self.analyses = [analyse(document, language, options.genre) for document in documents]
        self.language, self.embedder, self.options = language, embedder, options
        self.count = 0
        """How many phrases the running pipeline is to give each document."""
        self.variants: Mapping[str, str] = {}
        """The features that the running pipeline puts in the place of others."""
        self.cache: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.analyses)

    def __getitem__(self, kind: type[T]) -> T:
        return self._parts[kind]

    def __contains__(self, kind: type) -> bool:
        return kind in self._parts

    def changed(self, *parts: object, **attributes: Any) -> Self:
        """Return a view with more parts or other attributes, which shares all work done."""
        view = copy(self)
        vars(view).update(attributes, _parts=self._parts | {type(part): part for part in parts})
        return view


def per_batch(
    function: Callable[Concatenate[Batch, Arguments], T],
) -> Callable[Concatenate[Batch, Arguments], T]:
    """Keep a function's result for as long as its batch lives."""

    @wraps(function)
    def cached(batch: Batch, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> T:
        key = (function, *args, *kwargs.items())
        if key not in batch.cache:
            batch.cache[key] = function(batch, *args, **kwargs)
        return batch.cache[key]

    return cached
