"""Real processes that are killed, run out of disk, race each other or have no network."""

import json
import multiprocessing
import random
import re
import shutil
import signal
import sys
from itertools import count

import pytest

import keyphrase_toolkit as kptk

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and file size limits")

PRELOADED = [
    "faiss",
    "keyphrase_toolkit.cli",
    "keyphrase_toolkit.jobs.extraction",
    "keyphrase_toolkit.jobs.train",
    "sentence_transformers",
    "spacy.lang.en",
    "transformers.models.bert.modeling_bert",
    "wordfreq",
]

CHILD = """
import os, resource, signal, socket, sys
from keyphrase_toolkit.cli import main

os.chdir(folder)
sys.stderr, steps = open(log, "w", buffering=1), 0

def watch(event, args):
    global steps
    if event in ("socket.getaddrinfo", "socket.connect"):
        raise socket.gaierror("no network")
    writes = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
    if (writes or event in ("os.rename", "os.remove")) and isinstance(args[0], str | os.PathLike):
        if os.path.abspath(args[0]).startswith(folder):
            steps += 1
            if steps == kill_at:
                os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
if room:
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
try:
    main(command.split())
finally:
    print("steps", steps, file=sys.stderr)
"""


class Child:
    """`kptk` with no network, killed just before its nth change to a file, or with little disk."""

    def __init__(self, command, folder, log, kill_at=0, room=0):
        processes = multiprocessing.get_context("forkserver")
        # Imported once for all the children, so that each starts at once.
        processes.set_forkserver_preload(PRELOADED)
        names = {"command": command, "folder": str(folder), "log": str(log)}
        self._log, names = log, names | {"kill_at": kill_at, "room": room}
        self._process = processes.Process(target=exec, args=(CHILD, names))
        self._process.start()

    def wait(self):
        self._process.join()
        self.status, self.told = self._process.exitcode, self._log.read_text()
        assert "Traceback" not in self.told
        return self

    def moments(self, number):
        steps = int(re.search(r"steps (\d+)\n$", self.told)[1])
        return sorted(random.Random(0).sample(range(1, steps + 1), number))


@pytest.fixture
def here(tmp_path, subjects, subjects_folder):
    folder = tmp_path.resolve() / "here"
    shutil.copytree(subjects_folder, folder / "bank")
    lines = [json.dumps({"text": d.text, "keyphrases": d.text.split()[1:2]}) for d in subjects]
    for name, part in {"all": lines[:200], "a": lines[:12], "b": lines[12:20]}.items():
        (folder / f"{name}.jsonl").write_text("\n".join(part))
    return folder


@pytest.fixture
def start(here):
    numbers = count()
    return lambda command, **fault: Child(command, here, here.parent / str(next(numbers)), **fault)


def documents_in(bank):
    return kptk.PhraseBank.load(bank).info()["documents"]


def left_over(folder):
    return list(folder.rglob(".kptk-*"))


def test_a_killed_extraction_goes_on_to_the_same_bytes(here, start, bank_folder):
    # With a bank on other subjects, most phrases pass through the embedder's cache.
    command = f"extract all.jsonl --bank {bank_folder} --out out.jsonl"
    whole = start(command).wait()
    assert whole.status == 0
    expected, taken_over = (here / "out.jsonl").read_bytes(), []
    for moment in whole.moments(3):
        (here / "out.jsonl").write_text("old")
        assert start(command, kill_at=moment).wait().status == -signal.SIGKILL
        assert (here / "out.jsonl").read_bytes() in (b"old", expected)
        resumed = start(f"{command} --resume").wait()
        assert (resumed.status, (here / "out.jsonl").read_bytes()) == (0, expected)
        assert left_over(here) == []
        taken_over += re.findall(r"(\d+) of them before", resumed.told)
    assert {"64", "192"} & set(taken_over)


def test_a_full_disk_stops_an_extraction_and_its_work_is_kept(here, start, model_folder):
    command = f"extract all.jsonl --model {model_folder} --top-k 2 --out out.csv --resume"
    stopped = start(command, room=30_000).wait()
    assert (stopped.status, "out.csv: cannot be written" in stopped.told) == (1, True)
    refused = start(command.replace("--top-k 2", "--top-k 3")).wait()
    assert (refused.status, "differs in --top-k" in refused.told) == (1, True)
    assert "64 of them before" in start(command).wait().told
    assert len((here / "out.csv").read_text().splitlines()) == 201


@pytest.mark.parametrize(
    ("command", "after"),
    [("bank add bank a.jsonl", 252), ("bank build a.jsonl --out bank --overwrite", 12)],
)
def test_a_kill_or_a_full_disk_leaves_a_whole_bank(command, after, here, start, subjects_folder):
    bank = here / "bank"
    stopped = start(command, room=5000).wait()
    assert (stopped.status, "bank: cannot be written" in stopped.told) == (1, True)
    assert (documents_in(bank), left_over(here)) == (240, [])
    whole = start(command).wait()
    assert documents_in(bank) == after
    for moment in whole.moments(3):
        shutil.copytree(subjects_folder, bank, dirs_exist_ok=True)
        assert start(command, kill_at=moment).wait().status == -signal.SIGKILL
        assert documents_in(bank) in (240, after)
    kptk.PhraseBank.load(bank).save(bank)
    assert [path for path in left_over(here) if (path / "staged").exists()] == []


def test_a_kill_or_a_full_disk_leaves_a_whole_model(here, start, model_folder, backbones):
    def steps():
        return kptk.SupervisedExtractor.load(here / "model").info()["tagger"]["training"]["steps"]

    (here / "short.toml").write_text('max_steps = 2\nprecision = "float32"')
    command = "train all.jsonl --out model --overwrite --only tagger --no-baseline"
    command += f" --settings short.toml --backbone {backbones['wordpiece']}"
    shutil.copytree(model_folder, here / "model")
    stopped = start(command, room=20_000).wait()
    assert (stopped.status, "cannot be written" in stopped.told, steps()) == (1, True, 120)
    whole = start(command).wait()
    assert steps() == 2
    for moment in whole.moments(3):
        shutil.rmtree(here / "model")
        shutil.copytree(model_folder, here / "model")
        assert start(command, kill_at=moment).wait().status == -signal.SIGKILL
        assert steps() in (2, 120)
    assert (start(command).wait().status, steps()) == (0, 2)


def test_of_two_writers_each_is_taken_in_or_told(here, start):
    writers = {12: start("bank add bank a.jsonl"), 8: start("bank add bank b.jsonl")}
    added = [number for number, writer in writers.items() if writer.wait().status == 0]
    assert added
    assert documents_in(here / "bank") == 240 + sum(added)
    for writer in writers.values():
        assert writer.status == 0 or "changed by another process" in writer.told


def test_with_no_network_a_missing_model_is_named_with_the_way_to_fetch_it(start):
    child = start("extract a.jsonl --embedding-model example/not-here").wait()
    assert child.status == 1
    assert "`hf download example/not-here`" in child.told
