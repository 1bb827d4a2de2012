import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Queue

import pytest

from keyphrase_toolkit import Document, KptkError, extract

GUIDE = Path(__file__).parents[3] / "docs" / "serving.md"


def ask_as_the_guide_does_then_press_ctrl_c(told):
    [address] = re.findall(r"^Serving on http://(127\.0\.0\.1:\d+)", told.get(timeout=100))
    guide = GUIDE.read_text("utf-8").replace("127.0.0.1:8000", address)
    direct = os.environ | {"no_proxy": "127.0.0.1"}
    try:
        return [
            json.loads(subprocess.check_output(command, shell=True, env=direct))
            for command in re.findall(r"^curl (?:.*\\\n)*.*", guide, re.MULTILINE)
        ]
    finally:
        signal.raise_signal(signal.SIGINT)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not on PATH")
def test_the_command_answers_the_guides_requests_and_stops_quietly(
    run, bank_folder, monkeypatch, tmp_path
):
    (tmp_path / "terms.csv").write_text("id,term\nT1,Heat pumps\n")
    told, steering = Queue(), ["--stop-phrases", "cello,rye"]
    steering += ["--vocabulary", tmp_path / "terms.csv", "--project", "yso-en"]
    monkeypatch.setattr("keyphrase_toolkit.cli.serve.tell", told.put)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(ask_as_the_guide_does_then_press_ctrl_c, told)
        assert run("serve", "--bank", bank_folder, "--port", 0, *steering) == (130, "", "")
    one, batch, hits, health, annif = asking.result()
    assert [result["uri"] for result in annif["results"]] == ["T1"]
    assert one["keyphrases"][0]["text"].lower().startswith("heat pump")
    assert [line["id"] for line in batch["documents"]] == ["1", "b7"]
    assert "cello" not in [phrase["text"] for phrase in batch["documents"][1]["keyphrases"]]
    assert "solar" in hits[0]["text"]
    assert health["bank"]["documents"] == 72


def test_a_port_in_use_is_named_before_anything_is_loaded(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        status, _, told = run("serve", "--port", port, "--bank", "nowhere")
    assert status == 1
    assert f"port {port} of 127.0.0.1: address already in use. Choose another --port" in told


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--bank", "nowhere"], "nowhere"),
        (["--model", "nowhere"], "nowhere"),
        (["--preset", "slow"], "'slow'"),
        (["--vocabulary", "nowhere.csv"], "nowhere.csv"),
        (["--beam", 2], "--beam belongs to the supervised mode"),
        (["--model", "m", "--boost", 3], "--boost belongs to the unsupervised mode"),
        (["--min-words", 3, "--max-words", 2], "Lower --min-words, or raise --max-words"),
        (["--host", "two..dots"], "--host"),
    ],
)
def test_a_fault_stops_it_at_the_start(run, arguments, cause):
    status, _, told = run("serve", "--port", 0, *arguments)
    assert status == 1
    assert cause in told


def test_the_generators_flags_reach_the_extractor_and_errors_name_fields(run, monkeypatch):
    services = []
    monkeypatch.setattr("keyphrase_toolkit.server.app.create_app", lambda s, *_: services.append(s))

    def ask(*_):
        with pytest.raises(KptkError, match="Lower min_words, or raise max_words"):
            services[-1].label([], min_words=3, max_words=2)

    monkeypatch.setattr("uvicorn.Server.run", ask)
    model = Path(__file__).parents[1] / "jobs" / "stored" / "whole-model-v1"
    document = Document("The cello is near the violin bow in the museum.")
    for flags, options in (
        (["--beam", 3], {"beam": 3}),
        (["--no-generator"], {"generator": False}),
    ):
        assert run("serve", "--port", 0, "--model", model, *flags)[0] == 0
        [result] = services[-1].label([document])
        assert list(result.keyphrases) == extract(document, model=model, **options)
        assert list(result.keyphrases) != extract(document, model=model)


def test_a_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    status, _, told = run("serve")
    assert status == 1
    assert "pip install '.[server]'" in told
