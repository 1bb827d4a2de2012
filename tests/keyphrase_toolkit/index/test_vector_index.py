import numpy as np
import pytest

from keyphrase_toolkit.core.errors import KptkError
from keyphrase_toolkit.index import vector_index
from keyphrase_toolkit.index.lookup import MISSING
from keyphrase_toolkit.index.static_embedding import unit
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


def test_an_index_on_a_gpu_opens_on_a_cpu(kind, tmp_path):
    if not pytest.importorskip("faiss").get_num_gpus():
        pytest.skip("needs faiss-gpu and a GPU")
    index = index_of(VECTORS).on_gpu
    assert recall(index) >= 0.95
    assert index.nearest(VECTORS[:1], vector_index.MOST_ON_GPU + 1)[1][0, 0] == 0
    assert recall(saved_and_opened(index, tmp_path / "index")) >= 0.95


def test_two_builds_of_faiss_are_refused(monkeypatch):
    monkeypatch.setattr(vector_index, "distributions", lambda name: [name.endswith("pu")])
    with pytest.raises(KptkError, match="faiss-cpu and faiss-gpu are both installed"):
        vector_index._faiss.__wrapped__()
