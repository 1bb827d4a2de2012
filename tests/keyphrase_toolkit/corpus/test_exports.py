"""Small files laid out as real exports are, with their right readings."""

import gzip
import io
import json
import warnings
from pathlib import Path

import pytest

from keyphrase_toolkit import read_corpus

EXPORTS = Path(__file__).with_name("exports")
CASES = [json.loads(line) for line in (EXPORTS / "expected.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("way", ["by name", "piped", "gzipped", "with CRLF"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_an_export_reads_right(case, way, tmp_path, monkeypatch):
    source = EXPORTS / case["file"]
    data = source.read_bytes()
    if way == "piped":
        source = "-"
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    elif way == "gzipped":
        source = tmp_path / f"{source.name}.gz"
        source.write_bytes(gzip.compress(data))
    elif way == "with CRLF" and b"\0" not in data:
        source = tmp_path / source.name
        source.write_bytes(data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        documents = list(read_corpus(source))
    assert [document.title for document in documents] == case["titles"]
    assert all(part in d.text for part, d in zip(case["text_has"], documents, strict=True))
    assert list(documents[0].keyphrases) == case.get("keyphrases", [])
    assert len({document.id for document in documents}) == case["documents"]
    assert not any("<" in document.text or "Example" in document.text for document in documents)
