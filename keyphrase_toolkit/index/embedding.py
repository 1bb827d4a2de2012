"""Unit vectors for phrases and documents, from a sentence-transformers model."""

import re
import threading
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from keyphrase_toolkit.core.errors import ModelError, spelled
from keyphrase_toolkit.core.packages import missing_packages_named
from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL, MULTILINGUAL_EMBEDDING_MODEL
from keyphrase_toolkit.runtime.pretrained import fetch_pretrained, load_pretrained, path_of

EMBEDDER_VERSION = 2
"""A bank records it. Version 1 gave no prompts, and cut off a passage at the model's limit."""

_CACHED_PHRASES = 50_000
# A passage is sized for this many tokens. A model that takes fewer reads it in parts.
_PASSAGE_TOKENS = 256
# These were trained with prompts, which only their model cards give.
_E5 = re.compile(r"(multilingual-)?e5-(small|base|large)(-v2|-unsupervised)?")

_UNRELATED = (
    "glacier", "tax return", "violin sonata", "kidney", "football match", "tomato soup",
    "operating system", "medieval castle", "parrot", "steel bridge", "wedding", "algebra",
)  # fmt: skip


class Embedder:
    """Loads its model on first use, and remembers the latest phrases."""

    def __init__(
        self, model_name: str, device: str = "cpu", version: int = EMBEDDER_VERSION
    ) -> None:
        self.model_name, self.device, self.version = model_name, device, version
        self._phrases: OrderedDict[str, np.ndarray] = OrderedDict()
        self._lock = threading.RLock()

    @cached_property
    def _model(self) -> Any:
        return _load_model(self.model_name, self.device)

    @cached_property
    def _prompts(self) -> tuple[str | None, str | None]:
        """For a phrase and for a passage. None leaves the model's default, if it has one."""
        if self.version == 1:
            return None, None
        named = self._model.prompts
        query = named.get("query")
        passage = named.get("document") or named.get("passage") or named.get("corpus")
        if not query and not passage and _E5.fullmatch(Path(self.model_name).name):
            return "query: ", "passage: "
        return query or None, passage or None

    @cached_property
    def _unrelated(self) -> np.ndarray:
        return self.embed(_UNRELATED)

    @cached_property
    def _floor(self) -> float:
        pairs = (self._unrelated @ self._unrelated.T)[np.triu_indices(len(_UNRELATED), 1)]
        return min(float(pairs.mean()), 0.99)

    @property
    def dimensions(self) -> int:
        return self._unrelated.shape[1]

    def relatedness(self, cosines: np.ndarray) -> np.ndarray:
        """Rescale cosines so that unrelated texts get about 0 with any model.

        Some models put everything above 0.7, which would defeat every weight and threshold.
        """
        return (cosines - self._floor) / (1 - self._floor)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        if not texts:
            return np.empty((0, self.dimensions), dtype=np.float32)
        with self._lock:
            return self._model.encode(texts, self._prompts[0])

    def embed_phrases(self, phrases: Sequence[str]) -> np.ndarray:
        with self._lock:
            new = [phrase for phrase in dict.fromkeys(phrases) if phrase not in self._phrases]
            self._phrases.update(zip(new, map(np.copy, self.embed(new)), strict=True))
            vectors = np.empty((len(phrases), self.dimensions), dtype=np.float32)
            for row, phrase in enumerate(phrases):
                vectors[row] = self._phrases[phrase]
                self._phrases.move_to_end(phrase)
            while len(self._phrases) > _CACHED_PHRASES:
                self._phrases.popitem(last=False)
        return vectors

    def embed_distilled(self, phrases: Sequence[str]) -> np.ndarray:
        """Embed phrases with the model's distilled encoder. With none, this is `embed_phrases`."""
        with self._lock:
            if phrases and getattr(self._model, "projection", None):
                return self._model.encode_distilled(phrases)
        return self.embed_phrases(phrases)

    def forget_phrases(self) -> None:
        with self._lock:
            self._phrases.clear()

    def embed_passages(self, documents: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """Return an array for each document, with a row for each of its passages."""
        vectors = self._passage_vectors([passage for passages in documents for passage in passages])
        bounds = np.cumsum([0, *map(len, documents)])
        return [vectors[start:end] for start, end in pairwise(bounds)]

    def _passage_vectors(self, passages: list[str]) -> np.ndarray:
        if not passages:
            return self.embed([])
        with self._lock:
            parts = list(map(self._parts, passages))
            vectors = self._model.encode(list(chain.from_iterable(parts)), self._prompts[1])
        if len(vectors) == len(passages):
            return vectors
        return unit(np.add.reduceat(vectors, np.cumsum([0, *map(len, parts[:-1])])))

    def _parts(self, passage: str) -> list[str]:
        """Halve a passage, at a space if it has one, until each part fits the model."""
        limit = self._model.max_seq_length or _PASSAGE_TOKENS
        if self.version == 1 or limit >= _PASSAGE_TOKENS or len(passage) < 2:
            return [passage]
        prompted = (self._prompts[1] or "") + passage
        if self._model.count_tokens(prompted) <= limit:
            return [passage]
        half = len(passage) // 2
        space = passage.find(" ", half, half + half // 2)
        cut = half if space < 0 else space
        return self._parts(passage[:cut]) + self._parts(passage[cut:].lstrip())


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-12)[:, None]


@missing_packages_named()
def load_embedder(
    model_name: str, device: str = "auto", version: int = EMBEDDER_VERSION
) -> Embedder:
    from keyphrase_toolkit.runtime.device import choose_device

    return _embedder_on(model_name, choose_device(device).type, version)


_embedder_on = lru_cache(maxsize=2)(Embedder)


def _load_model(name: str, device: str) -> Any:
    if not name or "/" in name or Path(name).is_dir():
        return _load_named(name, device)
    try:  # the library's own short names
        return _load_named(f"sentence-transformers/{name}", device)
    except ModelError:
        with suppress(ModelError):
            return _load_named(name, device)
        raise


def _load_named(name: str, device: str) -> Any:
    from keyphrase_toolkit.index.bert import SHIPPED_PROJECTION, BertEncoder
    from keyphrase_toolkit.index.sentence_encoder import SentenceEncoder

    remedy = (
        f"Give {spelled('embedding_model')} the name or folder of a sentence-transformers model "
        "with safetensors weights; a name needs the network on first use"
    )
    if name not in (DEFAULT_EMBEDDING_MODEL, MULTILINGUAL_EMBEDDING_MODEL) or Path(name).is_dir():
        by_library = partial(SentenceEncoder, name, device)
        return load_pretrained(by_library, name, "embedding model", remedy, complete=True)

    def load(**where: Any) -> BertEncoder:
        projection = SHIPPED_PROJECTION if name == DEFAULT_EMBEDDING_MODEL else None
        return BertEncoder(Path(path_of(name, "config.json", where)).parent, device, projection)

    return fetch_pretrained(load, name, "embedding model", remedy, complete=True)
