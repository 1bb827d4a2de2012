import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.sparse import csr_array

from keyphrase_toolkit.index import sparse
from keyphrase_toolkit.storage import scratch

TABLES = arrays(np.int8, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 2))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5)), max_size=60), st.integers(0, 4))
def test_the_best_of_each_group_with_ties_in_order(pairs, count):
    pairs.sort(key=lambda pair: pair[0])
    ranked = sorted(range(len(pairs)), key=lambda place: -pairs[place][1])
    expected = [
        p for group in range(4) for p in [p for p in ranked if pairs[p][0] == group][:count]
    ]
    groups, scores = np.array(pairs, int).reshape(-1, 2).T
    assert sparse.best_in_groups(groups, scores, count).tolist() == expected


def test_a_matrix_made_on_disk_in_blocks_is_the_same(monkeypatch, tmp_path):
    monkeypatch.setattr(sparse, "_BLOCK_CELLS", 3)
    monkeypatch.setattr(scratch, "_MOST_CELLS_IN_MEMORY", 4)
    room = scratch.Scratch(tmp_path)

    @given(TABLES, st.integers(0, 6))
    def check(table, cut):
        blocks, sizes = map(csr_array, (table[:cut], table[cut:])), (table > 0).sum(axis=0)
        whole = sparse.stacked(blocks, sizes.sum(), len(sizes), np.int8, room)
        assert (whole.toarray() == table).all()
        assert (sparse.transposed(whole, sizes, room).toarray() == table.T).all()

    with room:
        check()
        assert list(tmp_path.iterdir())
    assert not list(tmp_path.iterdir())


@given(st.integers(0, 1000), st.integers(0, 12))
def test_cells_are_read_as_from_a_dense_matrix(seed, count):
    chance = np.random.default_rng(seed)
    dense = chance.integers(0, 3, (4, 5))
    rows, columns = np.sort(chance.integers(0, 4, count)), chance.integers(0, 5, count)
    assert sparse.values_in(csr_array(dense), rows, columns).tolist() == [*dense[rows, columns]]
