from pathlib import Path

import numpy as np
import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.settings import (
    BUILT_IN_VECTORS,
    DEFAULT_EMBEDDING_MODEL,
    MULTILINGUAL_EMBEDDING_MODEL,
)
from keyphrase_toolkit.index.bert import BertEncoder
from keyphrase_toolkit.index.embedding import Embedder, load_embedder, unit
from keyphrase_toolkit.index.static_embedding import load_static_embedder
from keyphrase_toolkit.runtime.device import choose_device, has_bfloat16
from keyphrase_toolkit.runtime.pretrained import REVISIONS, path_of


def test_batching_by_length_keeps_each_vector_with_its_text(sample):
    embedder = load_embedder(DEFAULT_EMBEDDING_MODEL)
    texts = [text for d in sample[:4] for text in (d.text, *d.keyphrases, d.title)]
    one_by_one = np.concatenate([embedder.embed([text]) for text in texts])
    assert embedder.embed(texts) == pytest.approx(one_by_one, abs=1e-5)


ODD_TEXTS = [
    "",
    " Œufs à la NEIGE\n",
    "[SEP] </s> a\u200bb\0",
    "潮汐 и приливы",
    "tide " * 300,
]


@pytest.mark.parametrize("name", [DEFAULT_EMBEDDING_MODEL, MULTILINGUAL_EMBEDDING_MODEL])
def test_a_default_model_gives_the_vectors_of_its_library(name, sample, monkeypatch):
    from sentence_transformers import SentenceTransformer

    texts = [*ODD_TEXTS, sample[0].text, *sample[0].keyphrases]
    vectors = {}
    for is_mixed in {False, has_bfloat16(choose_device("cpu"))}:
        monkeypatch.setattr("keyphrase_toolkit.runtime.device.has_bfloat16", lambda _: is_mixed)  # noqa: B023
        vectors[is_mixed] = Embedder(name).embed(texts)
    folder = Path(path_of(name, "config.json", {"revision": REVISIONS[name]})).parent
    expected = SentenceTransformer(str(folder), device="cpu").encode(texts, batch_size=1)
    for is_mixed, given in vectors.items():
        assert np.linalg.norm(given - unit(expected), axis=1).max() < (0.02 if is_mixed else 1e-4)


def test_the_distilled_encoder_is_near_the_model_and_runs_two_layers(sample, monkeypatch):
    embedder = load_embedder(DEFAULT_EMBEDDING_MODEL)
    phrases = sorted({phrase.lower() for d in sample[::6] for phrase in d.keyphrases})
    exact, layers, run = embedder.embed(phrases), set(), BertEncoder._layer
    monkeypatch.setattr(BertEncoder, "_layer", lambda *given: layers.add(given[1]) or run(*given))
    distilled = embedder.embed_distilled(phrases)
    assert layers == {"encoder.layer.0", "encoder.layer.1"}
    cosines = unit(distilled) @ exact.T
    assert cosines.diagonal().mean() > 0.7
    assert (cosines.argmax(axis=1) == np.arange(len(phrases))).mean() > 0.9
    assert embedder.embed_distilled([]).shape == (0, 384)


def test_distilled_phrases_are_as_like_their_documents_as_exact_ones(sample):
    embedder, products = load_embedder(DEFAULT_EMBEDDING_MODEL), []
    for document in sample[::6]:
        [[passage]] = embedder.embed_passages([[document.text]])
        phrases = [phrase.text.lower() for phrase in kptk.extract(document, preset="fast")]
        both = embedder.embed_distilled(phrases), embedder.embed(phrases)
        products.append([(vectors @ passage).mean() for vectors in both])
    estimated, exact = np.mean(products, axis=0)
    assert estimated == pytest.approx(exact, rel=0.08)


def test_a_model_with_no_distilled_encoder_gives_its_own_vectors(backbones, tmp_path):
    saved_model(backbones, tmp_path)
    for embedder in (Embedder(str(tmp_path)), load_static_embedder(BUILT_IN_VECTORS)):
        assert embedder.embed_distilled(["oven"]) == pytest.approx(embedder.embed(["oven"]))


def test_a_phrase_is_embedded_once_while_the_cache_has_room(monkeypatch):
    monkeypatch.setattr("keyphrase_toolkit.index.embedding._CACHED_PHRASES", 2)
    embedder, asked = Embedder("unused"), []
    embedder.__dict__["_unrelated"] = np.ones((1, 1))
    embedder.embed = lambda texts: asked.extend(texts) or np.array([[len(t)] for t in texts])
    assert embedder.embed_phrases(["a", "bb", "a", "ccc"]).tolist() == [[1], [2], [1], [3]]
    embedder.embed_phrases(["a", "bb"])
    assert asked == ["a", "bb", "ccc", "bb"]


def saved_model(backbones, folder, *, limit=128, **options):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(backbones["wordpiece"]), **options)
    model.max_seq_length = limit
    model.save(str(folder), create_model_card=False)
    return lambda text: model.encode(text, normalize_embeddings=True)


@pytest.mark.parametrize(
    ("name", "prompts", "expected"),
    [
        ("plain", None, ("", "")),
        ("declared", {"query": "find: ", "passage": "text: "}, ("find: ", "text: ")),
        ("e5-small-v2", None, ("query: ", "passage: ")),
    ],
)
def test_a_model_gets_its_prompts_but_in_version_1(backbones, tmp_path, name, prompts, expected):
    encode = saved_model(backbones, tmp_path / name, prompts=prompts)
    for version, (query, passage) in {1: ("", ""), 2: expected}.items():
        embedder = Embedder(str(tmp_path / name), version=version)
        assert embedder.embed(["oven"])[0] == pytest.approx(encode(f"{query}oven"), abs=1e-5)
        [[vector]] = embedder.embed_passages([["oven"]])
        assert vector == pytest.approx(encode(f"{passage}oven"), abs=1e-5)


@pytest.mark.parametrize("opening", ["the oven " * 30, "the,oven," * 30])
def test_the_end_of_a_passage_counts_with_a_short_model(backbones, tmp_path, opening):
    encode = saved_model(backbones, tmp_path, limit=32)
    documents = [[f"{opening}yeast", "loaf"], [f"{opening}cello"]]
    [yeast, loaf], [cello] = Embedder(str(tmp_path)).embed_passages(documents)
    assert yeast != pytest.approx(cello, abs=1e-4)
    assert np.linalg.norm(yeast) == pytest.approx(1)
    assert loaf == pytest.approx(encode("loaf"), abs=1e-5)
    [yeast, _], [cello] = Embedder(str(tmp_path), version=1).embed_passages(documents)
    assert yeast == pytest.approx(cello, abs=1e-5)
