"""Several processes, and a real Ray instance on loopback, give the bytes that one process does."""

import json
import os
import signal

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.runtime.workers import Workers


@pytest.fixture(scope="module", autouse=True)
def ray_on_loopback():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        yield


@pytest.fixture
def corpus(subjects, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = (json.dumps({"title": d.title, "text": d.text}) + "\n" for d in subjects + sample[:20])
    (tmp_path / "all.jsonl").write_text("".join(lines))
    return tmp_path


def built_and_labelled(run, folder, name, *options):
    assert run("bank", "build", "all.jsonl", "--out", name, "--preset", "fast", *options)[0] == 0
    status, lines, _ = run("extract", "all.jsonl", "--bank", name, *options)
    assert (status, lines.count("\n")) == (0, 260)
    return lines, {path.name: path.read_bytes() for path in (folder / name).iterdir()}


def test_two_workers(run, corpus):
    alone = built_and_labelled(run, corpus, "one")
    assert built_and_labelled(run, corpus, "two", "--workers", 2) == alone
    assert run("extract", "all.jsonl", "--preset", "fast", "--workers", 2)[1] == alone[0]


def test_two_workers_with_a_transformer(subjects, bank_folder):
    alone, shared = (list(kptk.label(subjects[:70], bank=bank_folder, workers=n)) for n in (1, 2))
    assert shared == alone


def test_a_worker_that_cannot_start_says_why(run, corpus):
    status, _, told = run("extract", "all.jsonl", "--bank", "nowhere", "--workers", 2)
    assert status == 1
    assert "nowhere" in told
    assert "Traceback" not in told


def test_a_cluster_needs_a_saved_bank(sample):
    with pytest.raises(kptk.KptkError, match="every machine can read"):
        kptk.label(sample, ray="auto")


def test_a_cluster_with_no_workers_yet_is_waited_for():
    utilities = pytest.importorskip("ray.cluster_utils")
    small = {"node_ip_address": "127.0.0.1", "object_store_memory": 80 << 20}
    cluster = utilities.Cluster()
    try:
        cluster.add_node(num_cpus=0, include_dashboard=False, **small)

        def chunks():
            cluster.add_node(num_cpus=1, **small)
            yield from range(6)

        with pytest.warns(KptkWarning, match="Ray has 0 cores"):
            results = list(Workers(2, cluster.address).map(lambda: str, chunks()))
        assert results == list("012345")
    finally:
        cluster.shutdown()


class TestOnRay:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def instance(cls):
        pytest.importorskip("ray")
        from keyphrase_toolkit.runtime.cluster import _connected

        with _connected("local", 2):
            yield

    def test_the_same_bytes(self, run, corpus):
        alone = built_and_labelled(run, corpus, "one")
        assert built_and_labelled(run, corpus, "ray", "--ray", "local") == alone

    def test_a_worker_killed_half_way_loses_nothing(self, tmp_path):
        def start():
            (tmp_path / f"started-{os.getpid()}").touch(exist_ok=False)

            def work(chunk):
                if chunk == 10 and not (tmp_path / "killed").exists():
                    (tmp_path / "killed").touch()
                    os.kill(os.getpid(), signal.SIGKILL)
                return chunk * chunk

            return work

        assert list(Workers(ray="local").map(start, range(20))) == [n * n for n in range(20)]
        assert (tmp_path / "killed").exists()
        assert len(list(tmp_path.glob("started-*"))) <= 3

    def test_only_a_few_chunks_are_read_ahead(self):
        chunks = iter(range(1000))
        results = Workers(2, "local").map(lambda: str, chunks)
        assert next(results) == "0"
        assert next(chunks) < 10
        results.close()

    def test_more_workers_than_cores_are_refused(self):
        with pytest.raises(kptk.KptkError, match="Ray has 2 cores"):
            list(Workers(3, "local").map(lambda: str, [1]))
