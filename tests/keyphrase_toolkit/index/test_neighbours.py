from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array

from keyphrase_toolkit.index.lookup import hashes_of
from keyphrase_toolkit.index.neighbours import NeighbourIndex, Search


def index_of(*texts):
    terms = sorted(set(" ".join(texts).split()), key=lambda term: hashes_of([term])[0])
    counts = [[text.split().count(term) for term in terms] for text in texts]
    return NeighbourIndex.build(hashes_of(terms), csr_array(np.array(counts)))


def search(index, text, count=10):
    return index.search([Counter(text.split())], Search(count))[0]


def test_nearest_first_with_the_cosine_by_hand():
    found = search(index_of("a x", "a b y", "z"), "a b c")
    once, twice, never = np.log(4 / 1.5), np.log(4 / 2.5), np.log(4 / 0.5)
    norms = np.linalg.norm([twice, once, never]) * np.linalg.norm([twice, once, once])
    assert found.rows.tolist() == [1, 0]
    assert found.similarities[0] == pytest.approx((twice**2 + once**2) / norms)


def test_the_document_and_its_near_copies_are_skipped():
    index = index_of("a b c d e f", "a b c d e g", "a x y", "z")
    assert search(index, "a b c d e f").rows.tolist() == [2]


def test_copies_of_each_other_count_once():
    index = index_of("a p q r s t", "a p q r s u", "a x y", "z")
    assert sorted(search(index, "a m n").rows.tolist()) == [0, 2]


def test_unknown_terms_find_nothing():
    assert len(search(index_of("a"), "b").rows) == len(search(index_of("a"), "").rows) == 0


def test_a_bounded_search_reads_each_terms_weightiest_documents():
    index = index_of("a b c d", "a e", "a f g", "z")
    [found] = index.search([Counter("axy")], Search(10, terms=1, depth=2, distinct=False))
    assert found.rows.tolist() == [1, 2]
    assert found.similarities.tolist() == search(index, "a x y").similarities[:2].tolist()
