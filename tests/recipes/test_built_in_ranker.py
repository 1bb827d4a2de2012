from dataclasses import replace

import numpy as np
import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.supervised.built_in.features import HAND_SET
from keyphrase_toolkit.supervised.built_in.pipelines import word_pipeline
from keyphrase_toolkit.supervised.built_in.ranker import Ranker
from recipes.built_in.__main__ import valid_scores
from recipes.built_in.ranker import WORDS, examples_of, tables_of, train_ranker


@pytest.fixture(scope="module")
def places(subjects):
    """A taste that the hand-set weights lack: the gold is each text's second place."""
    return [replace(d, keyphrases=[d.text.split("from the ")[1].split(",")[0]]) for d in subjects]


@pytest.fixture(scope="module")
def ranker(places):
    examples = examples_of(tables_of(places[:200], word_pipeline(HAND_SET)), WORDS)
    return train_ranker({"news-en": examples}, replace(WORDS, steps=100, widths=(16, 8)))


def test_it_learns_a_taste_and_carries_it_to_other_documents(ranker, places):
    first = [word_pipeline(scorer) for scorer in (HAND_SET, ranker)]
    hand_set, learned = valid_scores(places[200:], first)[1:]
    assert learned > max(hand_set + 3, 32)  # one gold phrase allows 33.3 at most


def test_a_saved_ranker_gives_the_same_scores(ranker, places, tmp_path):
    ranker.save(tmp_path / "ranker.safetensors")
    loaded = Ranker.load(tmp_path / "ranker.safetensors")
    for name, weights in ranker.weights.items():
        np.testing.assert_array_equal(loaded.weights[name], weights)
    batch = kptk.UnsupervisedExtractor(preset="fast").batch(places[:8])
    assert word_pipeline(loaded).phrases(batch) == word_pipeline(ranker).phrases(batch)


def test_it_is_trusted_less_on_unfamiliar_text(ranker, places):
    unfamiliar = kptk.Document("Quantum chromodynamics predicts gluon saturation in heavy nuclei.")
    batch = kptk.UnsupervisedExtractor(preset="fast").batch([places[200], unfamiliar])
    table = word_pipeline(ranker).candidates(batch)
    weights = {name: array for name, array in ranker.weights.items() if name != "centroids"}
    held, free = (
        r.log_odds(table) - table[r.offset] for r in (ranker, replace(ranker, weights=weights))
    )
    assert (held / free).tolist() == pytest.approx(np.array([0.9, 0.15])[table.owners], abs=0.01)
