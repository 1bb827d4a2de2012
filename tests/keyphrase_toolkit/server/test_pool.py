import asyncio
import gc
import json
import multiprocessing
import os
import re
import shutil
import signal
import threading
import time
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from pathlib import Path
from queue import Queue

import httpx
import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.errors import ModelError
from keyphrase_toolkit.server import limits
from keyphrase_toolkit.server.batching import LONG_DOCUMENT
from keyphrase_toolkit.server.service import Service

MAPS = Path("/proc/self/maps")
LONG = "The cello is out of tune.".ljust(LONG_DOCUMENT + 1)
ZEPPELINS = [f"The zeppelin hangar holds {count} airships." for count in ("two", "six", "ten")]


def until(holds):
    assert any(holds() or time.sleep(0.02) for _ in range(5000))


def health(client):
    return client.get("/health").json()


def phrases(answer):
    return [phrase["text"] for phrase in answer.raise_for_status().json()["keyphrases"]]


def post(client, text, **asked):
    return client.post("/extract", json={"text": text, **asked})


@pytest.fixture(scope="module")
def fast_folder(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fast") / "bank"
    kptk.PhraseBank.build(sample[:12], preset="fast", progress=False).save(folder)
    return folder


@pytest.fixture
def folder(fast_folder, tmp_path):
    return shutil.copytree(fast_folder, tmp_path / "bank")


def add_zeppelins(folder):
    bank = kptk.PhraseBank.load(folder)
    bank.add(ZEPPELINS, progress=False)
    bank.save(folder)


class HeldService(Service):
    """Notes each batch, waits until it is released, and fails over a text called "bad"."""

    def __init__(self):
        super().__init__(preset="fast")
        self.batches, self.release = [], threading.Event()

    def label(self, documents, **options):
        self.batches.append([document.text for document in documents])
        assert self.release.wait(100)
        if "bad" in self.batches[-1]:
            raise kptk.KptkError("it is bad", "Mend it")
        return super().label(documents, **options)


def answers_after_waiting(client, service, bodies):
    with ThreadPoolExecutor(len(bodies) + 1) as pool:
        sent = [pool.submit(post, client, "first")]
        until(lambda: service.batches)
        for body in bodies:
            sent.append(pool.submit(post, client, **body))
            until(lambda: health(client)["waiting"] == len(sent))
        service.release.set()
    return [answer.result() for answer in sent[1:]]


def test_requests_that_wait_are_one_batch_for_each_set_of_options(serve):
    texts = ["A heat pump.", "A wind farm.", "A rye loaf."]
    bodies = [{"text": texts[0]}, {"text": texts[1], "top_k": 0}, {"text": texts[2]}]
    answers = answers_after_waiting(serve(service := HeldService()), service, bodies)
    assert service.batches == [["first"], texts[::2], texts[1:2]]
    assert [phrases(answer)[:1] for answer in answers] == [["heat pump"], [], ["rye loaf"]]
    assert [answer.json()["id"] for answer in answers] == ["1"] * 3


def test_a_bad_document_fails_only_its_own_request(serve):
    bodies = [{"text": "A heat pump."}, {"text": "bad"}]
    good, bad = answers_after_waiting(serve(service := HeldService()), service, bodies)
    assert service.batches[1] == ["A heat pump.", "bad"]
    assert phrases(good)[0] == "heat pump"
    assert (bad.status_code, bad.json()["cause"]) == (422, "it is bad")


def test_a_busy_server_bounds_its_line_and_drops_who_left(serve, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WAITING", 2)
    client = serve(service := HeldService())
    with ThreadPoolExecutor() as pool:
        first = pool.submit(post, client, "first")
        until(lambda: service.batches)
        with pytest.raises(httpx.ReadTimeout):
            client.post("/extract", json={"text": "left"}, timeout=httpx.Timeout(60, read=0.2))
        until(lambda: health(client)["waiting"] == 1)
        second = pool.submit(post, client, "second")
        until(lambda: health(client)["waiting"] == 2)
        refused = post(client, "one too many")
        service.release.set()
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert [first.result().status_code, second.result().status_code] == [200, 200]
    assert service.batches == [["first"], ["second"]]


@pytest.fixture
def process(monkeypatch):
    """A thread in the place of the process for long documents."""

    class Process:
        service, starts, deaths, can_start = HeldService(), 0, 0, True

        async def start(self):
            self.starts += 1
            if not self.can_start:
                raise ModelError("the model has gone", "Restart the server")

        async def answer(self, jobs):
            if jobs and self.deaths:
                self.deaths -= 1
                raise BrokenExecutor
            return await asyncio.to_thread(self.service.answer, jobs)

        def stop(self):
            self.service.release.set()

    process = Process()
    monkeypatch.setattr("keyphrase_toolkit.server.pool.ServiceProcess", lambda *_: process)
    return process


def test_short_documents_are_answered_while_long_ones_fill_their_line(serve, process, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WAITING_LONG", 1)
    client = serve(Service(preset="fast"))
    assert (phrases(post(client, "A heat pump."))[0], process.starts) == ("heat pump", 0)
    with ThreadPoolExecutor() as pool:
        mixed = pool.submit(client.post, "/extract", json={"documents": [LONG, "A rye loaf."]})
        until(lambda: process.service.batches)
        assert post(client, LONG).status_code == 429
        assert phrases(post(client, "A wind farm."))[0] == "wind farm"
        assert not mixed.done()
        process.service.release.set()
    best = [(d["id"], d["keyphrases"][0]["text"]) for d in mixed.result().json()["documents"]]
    assert best == [("1", "cello"), ("2", "rye loaf")]
    assert process.service.batches == [[LONG]]


def test_a_request_outlives_one_workers_death_but_not_two(serve, process):
    client, process.deaths = serve(Service(preset="fast")), 3
    refused = post(client, LONG)
    assert (refused.status_code, "two workers died" in refused.json()["cause"]) == (503, True)
    assert (phrases(post(client, LONG))[0], process.starts) == ("cello", 4)


def test_the_server_stands_in_for_a_worker_that_cannot_start(serve, process, caplog):
    process.can_start = False
    assert phrases(post(serve(Service(preset="fast")), LONG))[0] == "cello"
    assert "a worker cannot start: the model has gone" in caplog.text


def test_a_changed_bank_is_taken_up_and_no_request_is_dropped(serve, folder):
    client, answers, done = serve(Service(folder)), [], threading.Event()

    def keep_asking():
        while not done.wait(0.01):
            answers.append(post(client, "A heat pump."))

    with ThreadPoolExecutor() as pool:
        asking = [pool.submit(keep_asking) for _ in range(2)]
        try:
            until(lambda: answers)
            add_zeppelins(folder)
            [hit] = client.get("/search?query=zeppelin+hangar&top_k=1").json()
        finally:
            done.set()
    assert [job.result() for job in asking] == [None, None]
    assert {phrases(answer)[0] for answer in answers} == {"heat pump"}
    assert (hit["text"], health(client)["bank"]["documents"]) == ("zeppelin hangar", 15)


@pytest.mark.skipif(not MAPS.exists(), reason="only Linux lists a process's mapped files")
@pytest.mark.parametrize("mode", ["unsupervised", "supervised"])
def test_no_removed_file_stays_mapped(folder, mode):
    def removed():
        return re.findall(rf"{re.escape(str(folder))}/(.*) \(deleted\)", MAPS.read_text())

    service = Service(folder, mode=mode)
    service.label([kptk.Document("A heat pump.")], top_k=2)
    add_zeppelins(folder)
    gc.collect()
    assert removed()
    assert service.follow_bank()
    assert removed() == []


def test_a_bank_is_kept_until_a_whole_one_is_in_its_place(serve, folder, tmp_path, caplog):
    add_zeppelins(newer := shutil.copytree(folder, tmp_path / "newer"))
    client = serve(Service(folder))

    def documents():
        assert phrases(post(client, "A heat pump."))[0] == "heat pump"
        return health(client)["bank"]["documents"]

    shutil.rmtree(folder)
    assert [documents(), documents()] == [12, 12]
    assert caplog.text.count("The bank is served as it was before") == 1
    folder.mkdir()
    shutil.copy(newer / "manifest.json", folder)  # a copy may bring it first
    assert documents() == 12
    shutil.copytree(newer, folder, ignore=lambda *_: ["manifest.json"], dirs_exist_ok=True)
    until(lambda: health(client)["bank"]["documents"] == 15)  # with no request to prompt it


def test_workers_give_the_same_lines_follow_the_bank_and_outlive_one_another(
    run, folder, monkeypatch
):
    told, others = Queue(), set(multiprocessing.active_children())
    texts = ["The zeppelin hangar is near the heat pump.", LONG]

    def expected():
        lines = (line.to_dict() for text in texts for line in kptk.label([text], bank=folder))
        return json.loads(json.dumps(list(lines)))

    def use(client):
        until(lambda: health(client)["workers"] == 2)
        monkeypatch.delattr(Service, "label")  # so that only the workers can answer
        before = expected()
        assert [post(client, text).json() for text in texts] == before
        add_zeppelins(folder)
        assert [post(client, text).json() for text in texts] == expected() != before
        first, _ = sorted(set(multiprocessing.active_children()) - others, key=lambda p: p.pid)
        os.kill(first.pid, signal.SIGKILL)
        assert [post(client, text).json() for text in texts] == expected()
        until(lambda: any("a worker died" in message for message in list(told.queue)))

    def use_then_press_ctrl_c():
        [url] = re.findall(r"http://\S+", told.get(timeout=100))
        try:
            with httpx.Client(base_url=url, timeout=100, trust_env=False) as client:
                use(client)
        finally:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("keyphrase_toolkit.cli.serve.tell", told.put)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with ThreadPoolExecutor() as pool:
        using = pool.submit(use_then_press_ctrl_c)
        assert run("serve", "--bank", folder, "--port", 0, "--workers", 2) == (130, "", "")
    using.result()
    assert set(multiprocessing.active_children()) <= others
