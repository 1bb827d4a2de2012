"""The work is given as closures, which go to another process whole."""

import os
import signal
import warnings

import pytest

from keyphrase_toolkit.core.errors import KptkError, KptkWarning, SettingError
from keyphrase_toolkit.runtime.workers import Workers


def test_results_come_in_order_from_workers_that_start_once(tmp_path):
    def start():
        (tmp_path / str(os.getpid())).touch(exist_ok=False)
        warnings.warn("a slow disk", KptkWarning, stacklevel=1)
        return lambda chunk: [chunk * chunk, os.getpid(), os.environ["OMP_NUM_THREADS"]]

    with pytest.warns(KptkWarning, match="a slow disk") as told:
        squares, processes, threads = zip(*Workers(2).map(start, range(40)), strict=True)
    assert squares == tuple(n * n for n in range(40))
    assert os.getpid() not in processes
    assert int(threads[0]) <= max(os.cpu_count() // 2, 1)
    assert len(told) == 1


def test_only_a_few_chunks_are_read_ahead():
    chunks = iter(range(1000))
    results = Workers(2).map(lambda: str, chunks)
    assert next(results) == "0"
    assert next(chunks) < 10
    results.close()


def test_a_users_mistake_keeps_its_remedy():
    def start():
        raise SettingError("the bank is gone", "Build it again")

    with pytest.raises(KptkError) as caught:
        list(Workers(2).map(start, [1]))
    assert (caught.value.cause, caught.value.remedy) == ("the bank is gone", "Build it again")


def test_a_dead_worker_is_an_error():
    def start():
        return lambda chunk: os.kill(os.getpid(), signal.SIGKILL) if chunk == 5 else chunk

    with pytest.raises(KptkError, match="a worker process died"):
        list(Workers(2).map(start, range(20)))


@pytest.mark.parametrize("count", [0, -1, 1.5, "2", 10**6])
def test_a_bad_count_is_refused(count):
    with pytest.raises(KptkError, match="whole number from 1"):
        Workers(count)
