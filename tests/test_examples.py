"""The README's and the guides' examples, on small files and with tiny networks.

The server's are run by its own tests, and those for a cluster or another language are not run.
"""

import csv
import inspect
import io
import json
import re
import shlex
import shutil
import textwrap
from collections import defaultdict
from pathlib import Path

import numpy as np
import pymarc
import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.settings import DEFAULT_BACKBONES

ROOT = Path(__file__).parent.parent
GUIDES = "labelling steering training report results large-jobs analysis subjects"


def blocks(page, kind):
    path = ROOT / "README.md" if page == "README" else ROOT / "docs" / f"{page}.md"
    return re.findall(rf"```{kind}\n(.*?)```", path.read_text("utf-8"), re.DOTALL)


def write_table(name, header, documents):
    with Path(name).open("w", newline="") as file:
        rows = (
            [d.id, d.title, d.text, "; ".join(d.keyphrases), 2020 + n % 4, "AB"[n % 2]]
            for n, d in enumerate(documents)
        )
        csv.writer(file).writerows(row[: len(header)] for row in (header, *rows))


def as_marc(document):
    book = pymarc.Record(force_utf8=True)
    for tag, text in [("520", document.text), *(("650", p) for p in document.keyphrases)]:
        book.add_field(pymarc.Field(tag, subfields=[pymarc.Subfield("a", text)]))
    return book.as_marc()


@pytest.fixture(scope="module")
def embedding_once():
    """The examples embed the same texts again and again, which is most of their cost."""
    from keyphrase_toolkit.index.bert import BertEncoder

    encode, vectors = BertEncoder.encode, defaultdict(dict)

    def encode_new(model, texts, prompt):
        known = vectors[model]
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, encode(model, new, prompt), strict=True))
        return np.stack([known[text] for text in texts])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BertEncoder, "encode", encode_new)
        yield


@pytest.fixture
def files(tmp_path, monkeypatch, catalogued, backbones, embedding_once):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(DEFAULT_BACKBONES, "default", str(backbones["wordpiece"]))
    Path("archive").mkdir()
    header = ["EID", "Title", "Abstract", "Author Keywords", "Year", "Source"]
    for name in ("labelled.csv", "archive.csv"):
        write_table(name, header, catalogued[:40])
    for name in ("papers.csv", "new.csv", "this-month.csv"):
        write_table(name, header, catalogued[-8:])
    write_table("archive/old.csv", header, catalogued[:200])
    dublin_core = ["id", "dc.title[en]", "dc.description.abstract[en]", "dc.subject[en]"]
    write_table("export.csv", dublin_core, catalogued[:4])
    for name in ("keyphrases.jsonl", "ours.jsonl", "theirs.jsonl"):
        lines = (json.dumps({"id": d.id, "keyphrases": ["oven"]}) for d in catalogued[-8:])
        Path(name).write_text("\n".join(lines))
    entries = (f"TY  - JOUR\nTI  - {d.id}\nAB  - {d.text}\nER  - \n" for d in catalogued[:4])
    Path("review.ris").write_text("\n".join(entries))
    for name, documents in (("catalogue.mrc", catalogued[:40]), ("new.mrc", catalogued[-4:])):
        Path(name).write_bytes(b"".join(map(as_marc, documents)))
    skos = "http://www.w3.org/2004/02/skos/core#"
    terms = "\n".join(
        f'<http://example.org/{number}> a <{skos}Concept>; <{skos}prefLabel> "{label}"@en .'
        for number, label in enumerate(sorted({p for d in catalogued for p in d.keyphrases}))
    )
    for name in ("subjects.ttl", "subjects-2027.ttl"):
        Path(name).write_text(terms)
    Path("terms.csv").write_text(blocks("steering", "csv")[0])
    Path("short.toml").write_text("max_steps = 2\nvalidations = 1\n")
    Path("keyphrase_toolkit/corpus").mkdir(parents=True)
    shutil.copy(ROOT / "keyphrase_toolkit/corpus/sample.jsonl", "keyphrase_toolkit/corpus")


@pytest.mark.parametrize("page", ["README", "reference/python", "steering", "serving"])
def test_python(page, files, capsys):
    exec("\n".join(blocks(page, "python")), {})
    assert "heat pump" in capsys.readouterr().out


@pytest.mark.parametrize("page", ["README", *GUIDES.split()])
def test_commands(page, files, run, monkeypatch):
    script = "".join(blocks(page, "sh"))
    commands = re.findall(
        r'^ *(?:echo "(.*)" \| )?kptk (?!serve|.*--ray)(.*)', script, re.MULTILINE
    )
    assert commands
    for piped, line in commands:
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
        arguments = shlex.split(line, comments=True)
        if re.match("(bank )?train(?!.*(--export-silver|--preset fast))", line):
            arguments += ["--settings", "short.toml", *["--no-baseline"] * line.startswith("train")]
        status, _, told = run(*arguments)
        assert status == 0, (line, told)


def test_the_docstrings_that_train_a_network(files, capsys):
    for public in (kptk.train, kptk.SupervisedExtractor, kptk.train_generator):
        exec(textwrap.dedent(inspect.getdoc(public).split("Example::")[1]), {"kptk": kptk})
    f1, phrases, loss = capsys.readouterr().out.splitlines()
    assert 0 <= float(f1) <= 100
    assert phrases.startswith("[Keyphrase(")
    assert float(loss) > 0


@pytest.mark.parametrize("name", kptk.__all__)
def test_every_public_name_has_an_example(name):
    assert re.search(">>> |Example::", getattr(kptk, name).__doc__)
