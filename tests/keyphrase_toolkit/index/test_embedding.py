import numpy as np
import pytest

from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL
from keyphrase_toolkit.index.embedding import Embedder, load_embedder


def test_batching_by_length_keeps_each_vector_with_its_text(sample):
    embedder = load_embedder(DEFAULT_EMBEDDING_MODEL)
    texts = [text for d in sample[:4] for text in (d.text, *d.keyphrases, d.title)]
    one_by_one = np.concatenate([embedder.embed([text]) for text in texts])
    assert embedder.embed(texts) == pytest.approx(one_by_one, abs=1e-5)


def test_a_phrase_is_embedded_once_while_the_cache_has_room(monkeypatch):
    monkeypatch.setattr("keyphrase_toolkit.index.embedding._CACHED_PHRASES", 2)
    embedder, asked = Embedder("unused"), []
    embedder.__dict__["_unrelated"] = np.ones((1, 1))
    embedder.embed = lambda texts: asked.extend(texts) or np.array([[len(t)] for t in texts])
    assert embedder.embed_phrases(["a", "bb", "a", "ccc"]).tolist() == [[1], [2], [1], [3]]
    embedder.embed_phrases(["a", "bb"])
    assert asked == ["a", "bb", "ccc", "bb"]
