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
def test_the_command_answers_the_guides_requests_and_stops_quietly(run, bank_folder, monkeypatch):
    told, steering = Queue(), ["--stop-phrases", "cello,rye"]
    monkeypatch.setattr("keyphrase_toolkit.cli.serve.tell", told.put)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(ask_as_the_guide_does_then_press_ctrl_c, told)
        assert run("serve", "--bank", bank_folder, "--port", 0, *steering) == (130, "", "")
    one, batch, hits, health = asking.result()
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
        (["--host", "two..dots"], "--host"),
    ],
)
def test_a_fault_stops_it_at_the_start(run, arguments, cause):
    status, _, told = run("serve", "--port", 0, *arguments)
    assert status == 1
    assert cause in told


def test_a_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    status, _, told = run("serve")
    assert status == 1
    assert "pip install '.[server]'" in told
