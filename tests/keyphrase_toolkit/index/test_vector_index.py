import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from keyphrase_toolkit.core.errors import KptkError, KptkWarning
from keyphrase_toolkit.index import vector_index
from keyphrase_toolkit.index.embedding import unit
from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.index.vector_index import Step, VectorIndex
from keyphrase_toolkit.storage.folder import FolderFormat, SavedFolder, save_folder

VECTORS = unit(np.random.default_rng(0).normal(size=(3000, 24))).astype(np.float32)


def index_of(vectors):
    return VectorIndex.build([Step(np.full(len(vectors), MISSING), vectors)], *vectors.shape)


def saved_and_opened(index, folder):
    kind = FolderFormat("index", 1, "Make one")
    save_folder(folder, kind, {}, lambda writer: index.write(writer, "vectors"))
    return VectorIndex.read(SavedFolder(folder, kind), "vectors")


def recall(index):
    exact = np.argsort(-VECTORS[:50] @ VECTORS.T)[:, :10]
    found = index.nearest(VECTORS[:50], 10)[1]
    return np.mean([len(set(a) & set(b)) for a, b in zip(exact, found, strict=True)]) / 10


@pytest.fixture(params=["exact", "compressed"])
def kind(request, monkeypatch):
    pytest.importorskip("faiss")
    if request.param == "compressed":
        monkeypatch.setattr(vector_index, "MOST_EXACT", 1000)
    return request.param


def test_a_saved_index_finds_the_nearest_and_grows(kind, tmp_path):
    earlier = saved_and_opened(index_of(VECTORS[500:]), tmp_path / "index")
    steps = [Step(np.full(500, MISSING), VECTORS[:500]), Step(np.arange(2500), VECTORS[:0])]
    grown = VectorIndex.build(steps, *VECTORS.shape, earlier)
    assert grown.is_compressed == (kind == "compressed")
    assert recall(grown) >= (0.95 if grown.is_compressed else 1)
    assert np.median(np.abs(grown.vectors(np.arange(3000)) - VECTORS)) < 0.005


def without_faiss(monkeypatch):
    monkeypatch.setattr(vector_index, "_USES_FAISS", False)
    monkeypatch.setattr(vector_index, "_faiss", None)


def assert_same_results(index, expected):
    cosines, rows = index.nearest(VECTORS[:20], 10)
    expected_cosines, expected_rows = expected.search(VECTORS[:20], 10)
    assert rows.tolist() == expected_rows.tolist()
    assert cosines == pytest.approx(expected_cosines, abs=1e-5)
    rows = np.array([7, 0, len(index) - 1])
    assert index.vectors(rows) == pytest.approx(expected.reconstruct_batch(rows), abs=1e-6)


@pytest.mark.parametrize("description", ["Flat", "IVF16,SQ8", "IVF256,SQ8"])
def test_numpy_searches_a_faiss_file_as_faiss_does(description, tmp_path, monkeypatch):
    faiss = pytest.importorskip("faiss")
    index = faiss.index_factory(24, description, faiss.METRIC_INNER_PRODUCT)
    if description != "Flat":
        index.by_residual, index.nprobe, index.cp.min_points_per_centroid = False, 4, 1
        index.train(VECTORS)
        index.make_direct_map()
    index.add(VECTORS[:60] if "256" in description else VECTORS)  # most of those lists are empty
    kind, content = FolderFormat("index", 1, "Make one"), faiss.serialize_index(index).tobytes()
    save_folder(
        tmp_path, kind, {}, lambda w: w.file("vectors", "faiss", lambda p: p.write_bytes(content))
    )
    without_faiss(monkeypatch)
    opened = VectorIndex.read(SavedFolder(tmp_path, kind), "vectors")
    assert_same_results(opened, index)
    assert_same_results(saved_and_opened(opened, tmp_path / "again"), index)


def test_without_faiss_a_compressed_index_grows_into_an_exact_one(tmp_path, monkeypatch):
    monkeypatch.setattr(vector_index, "MOST_EXACT", 1000)
    saved_and_opened(index_of(VECTORS), tmp_path)
    without_faiss(monkeypatch)
    earlier = VectorIndex.read(SavedFolder(tmp_path, FolderFormat("index", 1, "Make")), "vectors")
    grown = VectorIndex.build([Step(np.arange(3000), VECTORS[:0])], *VECTORS.shape, earlier)
    assert (earlier.is_compressed, grown.is_compressed) == (True, False)
    assert recall(grown) >= 0.95


def test_faiss_is_given_no_path(tmp_path, monkeypatch):
    faiss = pytest.importorskip("faiss")
    sources, read_index = [], faiss.read_index
    monkeypatch.setattr(faiss, "read_index", lambda s: sources.append(s) or read_index(s))
    monkeypatch.setattr(vector_index, "MOST_EXACT", 1000)
    assert recall(saved_and_opened(index_of(VECTORS), tmp_path / "Bücher 书")) >= 0.95
    assert [type(source) for source in sources] == [faiss.ZeroCopyIOReader]


def test_a_small_bank_never_imports_faiss(tmp_path):
    program = """
import sys, keyphrase_toolkit as kptk
kptk.PhraseBank.build(kptk.sample_corpus(), preset="fast").save("bank")
assert kptk.PhraseBank.load("bank").search("network") and "faiss" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


def test_an_index_on_a_gpu_opens_on_a_cpu(kind, tmp_path):
    if not pytest.importorskip("faiss").get_num_gpus():
        pytest.skip("needs faiss-gpu and a GPU")
    index = index_of(VECTORS).on_gpu
    assert recall(index) >= 0.95
    assert index._searched is not index._index
    assert index.nearest(VECTORS[:1], vector_index.MOST_ON_GPU + 1)[1][0, 0] == 0
    assert recall(saved_and_opened(index, tmp_path / "index")) >= 0.95


@pytest.mark.parametrize("failing", ["copying", "searching"])
def test_when_faiss_fails_on_the_gpu_the_cpu_searches(failing, kind, monkeypatch):
    import torch

    def fail(*args):
        raise RuntimeError("cudaMalloc error out of memory")

    def to_gpus(index, gpus):
        assert gpus == [1]  # the one that the models are on
        return fail() if failing == "copying" else SimpleNamespace(search=fail)

    monkeypatch.setattr("faiss.get_num_gpus", lambda: 2)
    monkeypatch.setattr("faiss.index_cpu_to_gpus_list", to_gpus)
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 1)
    index = index_of(VECTORS)
    with pytest.warns(KptkWarning, match="on the CPU.*out of memory") as told:
        assert [recall(index.on_gpu), recall(index.on_gpu)] == [recall(index)] * 2
    assert len(told) == 1


def test_two_builds_of_faiss_are_refused(monkeypatch):
    monkeypatch.setattr(vector_index, "distributions", lambda name: [name.endswith("pu")])
    with pytest.raises(KptkError, match="faiss-cpu and faiss-gpu are both installed"):
        vector_index._faiss.__wrapped__()
