"""What is made on a GPU agrees with the CPU, and opens there.

The models' tests need neither spaCy nor faiss.
"""

import pytest
import torch

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.settings import DEFAULT_EMBEDDING_MODEL
from keyphrase_toolkit.index.embedding import load_embedder
from keyphrase_toolkit.runtime.workers import Workers


@pytest.fixture
def gpu(device):
    if device == "cpu":
        pytest.skip("the CPU is what the others are compared with")
    return device


def keys_of(extractor, documents):
    return {(r.id, p.key) for r in extractor.label(documents) for p in r.keyphrases}


def agreement(a, b):
    return len(a & b) / len(a | b)


def test_embeddings(gpu, sample):
    texts = [document.text for document in sample[:8]] + ["heat pump"]
    there, here = (load_embedder(DEFAULT_EMBEDDING_MODEL, name) for name in (gpu, "cpu"))
    assert there._model.device.type == gpu
    assert there.embed(texts) == pytest.approx(here.embed(texts), abs=1e-3)


def test_a_model(gpu, catalogued, train_small, tmp_path):
    train_small(catalogued[:200], tmp_path, only=None, device=gpu)
    there, here = (kptk.SupervisedExtractor.load(tmp_path, device=name) for name in (gpu, "cpu"))
    assert agreement(keys_of(there, catalogued[200:]), keys_of(here, catalogued[200:])) > 0.95


def test_opening_a_model_leaves_the_callers_random_numbers(gpu, whole_folder):
    torch.rand(1, device=gpu)
    before = torch.get_device_module(gpu).get_rng_state()
    kptk.SupervisedExtractor.load(whole_folder, device=gpu)
    assert torch.equal(torch.get_device_module(gpu).get_rng_state(), before)


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two GPUs")
def test_two_workers_take_a_gpu_each():
    def start():
        return lambda chunk: str(torch.cuda.get_device_properties().uuid)

    assert len(set(Workers(2, device="cuda").map(start, range(4)))) == 2


def test_a_bank_and_its_generator(gpu, subjects, small_generator, tmp_path):
    pytest.importorskip("spacy")
    pytest.importorskip("faiss")
    kptk.PhraseBank.build(subjects, device=gpu).save(tmp_path)
    kptk.train_generator(tmp_path, settings=small_generator, device=gpu)
    bank = kptk.PhraseBank.load(tmp_path)
    there, here = (kptk.UnsupervisedExtractor(bank, device=name) for name in (gpu, "cpu"))
    assert agreement(keys_of(there, subjects[:40]), keys_of(here, subjects[:40])) > 0.95
