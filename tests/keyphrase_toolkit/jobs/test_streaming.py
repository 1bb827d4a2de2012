"""Standard input that is labelled as it comes."""

import gzip
import json
import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import asdict
from threading import Thread, Timer

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit.corpus.streaming import Stream, read_stream

pytestmark = pytest.mark.filterwarnings("ignore::keyphrase_toolkit.core.errors.KptkWarning")

LINES = '{"id": "a", "text": "Heat pumps.", "tags": ["x"]}\n\n{"text": "Rye flour.", "year": 1}\n'
ROWS = 'id, text,tags\r\na,"Heat pumps,\r\nand ""solar"" panels.",x\r\n,,\r\nb, The £ sign.,\r\n'


@pytest.fixture(scope="module")
def fast_bank(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("streaming") / "bank"
    kptk.PhraseBank.build(sample, preset="fast").save(folder)
    return folder


@contextmanager
def extracting(bank, *flags):
    """Give the process, and a function that sends it text and waits for some lines."""
    command = [sys.executable, "-m", "keyphrase_toolkit", "extract", "-", "--bank", bank, *flags]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    with subprocess.Popen(command, **pipes, text=True, env=buffered) as process:

        def answer(text, lines=1):
            process.stdin.write(text)
            process.stdin.flush()
            return [process.stdout.readline() for _ in range(lines)]

        (watchdog := Timer(120, process.kill)).start()
        try:
            yield process, answer
        finally:
            watchdog.cancel()
            process.kill()


@contextmanager
def piped(content, opening):
    """Put a pipe on standard input. Its format has to show in the first `opening` bytes."""
    source, sink = os.pipe()

    def write():
        with suppress(BrokenPipeError), os.fdopen(sink, "wb") as file:
            file.write(content)

    with pytest.MonkeyPatch.context() as patch, os.fdopen(source) as stdin:
        patch.setattr("sys.stdin", stdin)
        patch.setattr("keyphrase_toolkit.corpus.pipes._BLOCK", opening)
        patch.setattr("keyphrase_toolkit.corpus.streaming._OPENING_BYTES", opening)
        Thread(target=write).start()
        yield


def test_a_line_is_answered_while_the_input_is_open(fast_bank):
    with extracting(fast_bank, "--on-error", "skip", "--keep-columns") as (process, answer):
        [line] = answer('{"id": "a", "text": "We sell heat pumps.", "year": 1}\n')
        first = json.loads(line)
        assert (first["id"], first["year"]) == ("a", 1)
        assert first["keyphrases"][0]["text"] == "heat pumps"
        # Neither a blank line, nor a bad one, nor half of the next holds a result back.
        [line] = answer('{"text": "Rye flour."}\n\nbroken\n{"id": "c", ')
        assert json.loads(line)["id"] == "2"
        assert json.loads(*answer('"text": "Tides."}\n'))["id"] == "c"
        rest, told = process.communicate()
    assert (process.returncode, rest) == (0, "")
    assert "skipped standard input, line 4" in told
    assert "Labelled 3 documents. Skipped 1 bad record." in told


def test_workers_answer_a_row_of_csv_and_a_bad_row_ends_the_run(fast_bank):
    with extracting(fast_bank, "--format", "csv", "--workers", "2") as (process, answer):
        header, row = answer("id,text\na,We sell heat pumps.\n", 2)
        assert header.startswith("id,present_keyphrases,")
        assert row.startswith("a,heat pumps")
        [row] = answer("b,Rye flour.\nc,Too,many\n")
        assert row.startswith("b,Rye flour")
        assert process.wait() == 1
        [told] = process.stderr.readlines()
    assert told.startswith("error: standard input, line 4: the row has 3 cells")


def test_a_long_stream_gives_the_bytes_of_a_file(fast_bank, sample, run, tmp_path):
    records = [{"title": d.title, "text": d.text[:150]} for d in sample * 3]
    (file := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    with piped(file.read_bytes(), 1000):
        streamed = run("extract", "-", "--bank", fast_bank)
    assert streamed == run("extract", file, "--bank", fast_bank)
    assert len(streamed[1].splitlines()) == len(records)


@pytest.mark.parametrize("content", [LINES, ROWS], ids=["jsonl", "csv"])
@pytest.mark.parametrize(
    "flags", ["--only-unlabelled", "--format tsv --keep-columns", "--into tags", "--format ris"]
)
def test_every_layout_is_that_of_a_file(fast_bank, run, tmp_path, content, flags):
    (file := tmp_path / "in").write_bytes(content.encode())
    with piped(file.read_bytes(), 55):
        streamed = run("extract", "-", "--bank", fast_bank, *flags.split())
    assert streamed == run("extract", file, "--bank", fast_bank, *flags.split())
    assert streamed[0] == 0


def test_a_column_that_is_named_may_come_late_but_must_come(fast_bank, run):
    with piped(LINES.encode(), 55):
        assert run("extract", "-", "--bank", fast_bank, "--title-field", "year")[0] == 0
    with piped(LINES.encode(), 55):
        status, _, told = run("extract", "-", "--bank", fast_bank, "--title-field", "heading")
    assert status == 1
    assert "there is no column 'heading'" in told


STREAMS = [LINES, f"\ufeff{LINES}", ROWS, "text\nHeat pumps.\nRye flour.\n"]
WHOLES = [
    "Heat pumps, text and more.\nThey are cheap.\n",
    '{"count": 1, "tickets": [{"text": "Heat pumps."}]}\n',
    '{\n"text": "Heat pumps."\n}\n',
    '[\n{"text": "Heat pumps."},\n{"text": "Rye flour."}\n]\n',
    'id\ttext\na\t"Heat" pumps.\nb\t"Rye flour."\n',
    f"Exported today\n{ROWS}",
    "TY  - JOUR\nTI  - Heat pumps\nER  - \n",
]
INPUTS = [text.encode() for text in STREAMS + WHOLES]
INPUTS += [gzip.compress(LINES.encode(), mtime=0), ROWS.encode("utf-16")]


@pytest.mark.parametrize("number", range(len(INPUTS)))
@settings(max_examples=8)
@given(st.integers(1, 80))
def test_the_records_do_not_depend_on_where_the_input_pauses(tmp_path_factory, number, opening):
    (file := tmp_path_factory.getbasetemp() / "stdin").write_bytes(INPUTS[number])
    with piped(INPUTS[number], opening):
        corpus = read_stream(same_columns=False, encoding="utf-8", on_error="stop", exclude=None)
        is_stream = isinstance(corpus, Stream)
        records = list(filter(None, corpus.arrivals() if is_stream else corpus.records()))
    assert [asdict(r.document) for r in records] == list(map(asdict, kptk.read_corpus(file)))
    if number >= len(STREAMS) or 55 <= opening <= len(INPUTS[number]):
        assert is_stream == (number < len(STREAMS))
