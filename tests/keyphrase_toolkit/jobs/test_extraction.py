import io
import json
from functools import partial
from pathlib import Path

import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.api.chunks import labelled_chunks
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.corpus.output.layout import Layout
from keyphrase_toolkit.jobs.extraction import Job
from keyphrase_toolkit.runtime.workers import Workers
from keyphrase_toolkit.text.languages.detection import Reading


class Counting:
    """Its phrases show the batch that a document was in, and what the caches held."""

    def __init__(self, stop_after=None):
        self.labelled = self.cached = 0
        self.stop_after = stop_after

    def start(self):
        return partial(labelled_chunks, lambda: self, Workers())

    def forget_phrases(self):
        self.cached = 0

    def reading(self, document):
        return Reading("en", "en", "en")

    def label_batch(self, batch):
        for document in batch:
            if self.labelled == self.stop_after:
                raise KeyboardInterrupt
            self.labelled, self.cached = self.labelled + 1, self.cached + 1
            text, span = f"{batch[0].id} {self.cached}", kptk.Span("text", 0, 1)
            phrase = kptk.Keyphrase(text, "é", 1 / 3, True, "bank", (span,))
            yield kptk.LabelledDocument(document, (phrase,))


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = ("long " * 30_000 if n in (70, 71) else "short" for n in range(700))
    records = ({"text": text, "tags": "mine" * (n % 7 == 1)} for n, text in enumerate(texts))
    Path("in.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))


def save(labeller, out="out", format_name="jsonl", top_k=5, resume=True, **options):
    job = Job(kptk.read_corpus("in.jsonl"), format_name, Layout(**options))
    return job.save(labeller.start, Path(out), Options(top_k=top_k), resume=resume)


def stop(after, **options):
    with pytest.raises(KeyboardInterrupt):
        save(Counting(after), **options)


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize(
    "options",
    [
        {"out": "out.gz"},
        {"format_name": "xlsx"},
        {"format_name": "parquet", "keep_columns": True},
        {"format_name": "csv", "only_unlabelled": True},
    ],
)
def test_a_stopped_job_goes_on_to_the_same_bytes(options):
    out, whole, rest = Path(options.get("out", "out")), Counting(), Counting()
    assert save(whole, **options) == 0
    expected = out.read_bytes()
    out.write_text("old")
    for after in (10, 100, 150):
        stop(after, **options)
    assert out.read_text() == "old"
    earlier = save(rest, **options)
    assert earlier > 64
    assert (earlier + rest.labelled, out.read_bytes()) == (whole.labelled, expected)
    assert names() == ["in.jsonl", out.name]


def test_a_stream_gets_what_a_file_gets_whatever_is_left_of_the_journal():
    stream = io.BytesIO()
    Job(kptk.read_corpus("in.jsonl"), "jsonl", Layout()).stream(Counting().start, stream)
    stop(500)
    [journal] = Path().glob(".*/journal")
    content = journal.read_bytes()
    ends = [n for n, byte in enumerate(content) if byte == 10]
    for size in (0, 9, *ends, ends[1] + 1, ends[1] + 9):
        journal.parent.mkdir(exist_ok=True)
        journal.write_bytes(content[:size])
        save(Counting())
        assert Path("out").read_bytes() == stream.getvalue()


def test_other_settings_or_input_are_refused_and_the_work_is_kept():
    stop(100)
    with pytest.raises(kptk.KptkError, match="differs in --keep-columns, --top-k"):
        save(Counting(), top_k=6, keep_columns=True)
    text = Path("in.jsonl").read_text()
    Path("in.jsonl").write_text(text.replace("short", "shirt", 1))
    with pytest.raises(kptk.KptkError, match="differs in the input"):
        save(Counting())
    Path("in.jsonl").write_text(text)
    assert save(Counting(), resume=False) == 64
    stop(100)
    assert save(Counting(), top_k=6, resume=False) == 0


def test_a_second_job_is_kept_off_the_file():
    class Meddling(Counting):
        def start(self):
            with pytest.raises(kptk.KptkError, match="another process is writing out"):
                save(Counting())
            return super().start()

    save(Meddling())
    assert len(Path("out").read_text().splitlines()) == 700


def test_an_input_that_changes_meanwhile_writes_nothing():
    class Meddling(Counting):
        def start(self):
            Path("in.jsonl").write_text('{"text": "new"}\n' * 700)
            return super().start()

    with pytest.raises(kptk.KptkError, match="the input changed"):
        save(Meddling())
    assert not Path("out").exists()
    assert save(Counting(), resume=False) == 0
