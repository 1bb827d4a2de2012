import pytest

from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL
from keyphrase_toolkit.index.embedding import Embedder
from recipes.distil_phrase_encoder import fit_length, fit_projection


def test_a_projection_is_fitted_and_then_lengthened_once(sample):
    model = Embedder(DEFAULT_EMBEDDING_MODEL)._model
    phrases = sorted({phrase.lower() for d in sample[::2] for phrase in d.keyphrases})[:100]
    assert fit_projection(model, phrases) > 0.2
    length = fit_length(model, sample[1:6:2])
    assert length > 1
    assert fit_length(model, sample[1:6:2]) == pytest.approx(length, abs=0.01)
