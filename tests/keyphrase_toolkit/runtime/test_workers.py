"""The work is given as closures, which go to another process whole."""

import os
import signal
import subprocess
import warnings
from concurrent.futures import Future

import pytest

from keyphrase_toolkit.core.errors import KptkError, KptkWarning, SettingError
from keyphrase_toolkit.runtime.cluster import _Actor
from keyphrase_toolkit.runtime.workers import Workers, visible_gpus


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


@pytest.mark.parametrize(
    ("device", "visible", "expected"),
    [
        ("cuda", "2, 5", [("2", 2), ("5", 1), ("2", 2)]),
        ("auto", "0,1,2,3", [("0", 1), ("1", 1), ("2", 1)]),
        ("auto", "", [(None, 3)] * 3),
        ("cpu", "0,1", [(None, 3)] * 3),
    ],
)
def test_workers_share_out_the_gpus(device, visible, expected, monkeypatch):
    class Pool:
        def __init__(self, size, env, **options):
            self.place = env.get("CUDA_VISIBLE_DEVICES"), size

        def submit(self, work, chunk):
            future = Future()
            future.set_result({"result": self.place, "warnings": {}})
            return future

        def shutdown(self, kill_workers):
            pass

    monkeypatch.setattr("loky.ProcessPoolExecutor", Pool)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert list(Workers(3, device=device).map(lambda: str, range(9))) == 3 * expected


def test_the_driver_names_the_gpus_if_there_is_one(monkeypatch):
    def missing(*args, **options):
        raise FileNotFoundError

    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(subprocess, "check_output", lambda *_, **options: "GPU-a\nGPU-b\n")
    assert visible_gpus() == ["GPU-a", "GPU-b"]
    monkeypatch.setattr(subprocess, "check_output", missing)
    assert visible_gpus() == []


@pytest.mark.parametrize(("gpu", "seen"), [(True, ["3"]), (False, [])])
def test_an_actor_sees_a_gpu_only_if_ray_gave_it_one(gpu, seen, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3")
    assert _Actor(lambda chunk: visible_gpus(), gpu).process(None) == seen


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
