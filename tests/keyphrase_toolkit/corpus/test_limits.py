"""Input that unpacks to far more than its size. The limits are lowered to keep the files small."""

import gzip
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from keyphrase_toolkit import KptkError, read_corpus
from keyphrase_toolkit.corpus import limits

REFUSAL = "unpacks to more than 1 MB and to more than the limit of 200 times its own size"


@pytest.fixture(autouse=True)
def low_limit(monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED", 1_000_000)


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.csv.gz", "a.txt.gz", "a.pdf.gz"])
def test_gzip_is_refused_before_the_first_record(name, tmp_path):
    (tmp_path / name).write_bytes(gzip.compress(b'{"text": "a"}\n' + b"\n" * 3_000_000))
    with pytest.raises(KptkError, match=f"{name}: it {REFUSAL}"):
        next(iter(read_corpus(tmp_path / name)))


def test_a_large_file_that_packs_as_prose_does_is_read(tmp_path):
    lines = "".join(f"{number}\n" for number in range(300_000))
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(lines.encode(), 1))
    assert [document.text for document in read_corpus(tmp_path / "a.txt.gz")] == [lines]


@pytest.mark.parametrize("name", ["a.xlsx", "a.docx"])
def test_the_zip_inside_an_office_file_is_measured(name, tmp_path):
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", " " * 3_000_000)
    with pytest.raises(KptkError, match=f"{name}: it {REFUSAL}"):
        next(iter(read_corpus(tmp_path / name)))


@pytest.mark.parametrize(
    "cells",
    [["a" * 3_000_000], ["a" * 3000] * 1000, [["a" * 3000] * 1000], [None] * 1_000_000],
    ids=["long", "repeated", "repeated in a list", "endless"],
)
def test_parquet_is_measured_as_rows(cells, tmp_path):
    pq.write_table(pa.table({"text": cells}), tmp_path / "a.parquet", compression="zstd")
    with pytest.raises(KptkError, match=f"parquet: it {REFUSAL}"):
        next(iter(read_corpus(tmp_path / "a.parquet")))
