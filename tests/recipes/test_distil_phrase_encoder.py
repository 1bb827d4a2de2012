import numpy as np

from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL
from keyphrase_toolkit.index.bert import BertEncoder
from keyphrase_toolkit.index.embedding import Embedder
from recipes.distil_phrase_encoder import distil


def test_the_written_projection_is_the_one_that_the_embedder_applies(sample, tmp_path, monkeypatch):
    phrases = sorted({phrase.lower() for d in sample[::2] for phrase in d.keyphrases})[:100]
    cosine = distil(phrases, out := tmp_path / "projection.safetensors")
    monkeypatch.setattr(f"{BertEncoder.__module__}.SHIPPED_PROJECTION", out)
    embedder, held_out = Embedder(DEFAULT_EMBEDDING_MODEL), phrases[:5]
    found = (embedder.embed_distilled(held_out) * embedder.embed(held_out)).sum(axis=1)
    assert np.isclose(found.mean(), cosine, atol=0.01)
