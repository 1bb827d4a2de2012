import math
from concurrent.futures import Future

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyphrase_toolkit import Document
from keyphrase_toolkit.server import batching
from keyphrase_toolkit.server.batching import Line, Order, Pace
from keyphrase_toolkit.server.service import Job


def waiting(*lengths):
    line, orders = Line(), [Order([Document("a" * n) for n in ns], {}, Future()) for ns in lengths]
    for order in orders:
        line.join(order, range(len(order.documents)))
    return line, orders


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=5), max_size=5),
    st.integers(1, 6),
    st.integers(1, 20),
)
def test_every_order_gets_its_own_lines_in_order(lengths, documents, characters):
    line, orders = waiting(*lengths)
    batches = list(iter(lambda: line.take(documents, characters), {}))
    for batch in reversed(batches):  # as workers may finish
        taken = [len(o.documents[row].text) for o, rows in batch.items() for row in rows]
        assert len(taken) <= documents
        assert sum(taken) - max(taken) < characters
        for order, rows in batch.items():
            order.fill(rows, [(order, row) for row in rows])
    for order in orders:
        assert order.answer.result(0) == [(order, row) for row in range(len(order.documents))]


def test_a_small_order_is_in_the_next_batch_whatever_is_before_it():
    line, (large, left, small) = waiting([1] * 1000, [1], [1])
    left.answer.cancel()
    assert line.take(4, math.inf) == {large: [0, 1, 2], small: [0]}


def test_a_document_that_a_worker_died_over_goes_alone():
    line, (first, suspect, last) = waiting([1], [1], [1])
    suspect.lost.add(0)
    assert [list(line.take(9, math.inf)) for _ in range(3)] == [[first], [suspect], [last]]


def test_a_batch_is_sized_by_the_last_and_waits_only_for_the_clients_that_there_were(monkeypatch):
    monkeypatch.setattr(batching.time, "monotonic", lambda: 0.0)
    pace, jobs = Pace(workers=2), [Job([Document("a" * 1000)] * 100, {})]
    pace.note(jobs, seconds=0.5, clients=8)
    assert pace.characters == 50_000
    assert [pace.seconds_to_gather(n) for n in (0, 3, 4)] == [0, pytest.approx(0.01), 0]
    pace.note(jobs, seconds=0.5, clients=1)
    assert pace.seconds_to_gather(1) == 0
