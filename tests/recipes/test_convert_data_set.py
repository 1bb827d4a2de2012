import json
from pathlib import Path

import pytest

import keyphrase_toolkit as kptk
from recipes.convert_data_set import main

TITLE, TEXT, PHRASES = "Tidal power", "A turbine turns.", ("tidal power", "green energy")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def convert(files, *args):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    main([*args, "--out", "out.jsonl.gz"])
    return list(kptk.read_corpus("out.jsonl.gz"))


@pytest.mark.parametrize(
    ("files", "args", "name"),
    [
        ({"a.json": {"title": TITLE, "abstract": TEXT, "keyword": ";".join(PHRASES)}}, [], "1"),
        (
            {"a.jsonl": {"id": "ny1", "title": TITLE, "abstract": TEXT, "keyphrases": PHRASES}},
            [],
            "ny1",
        ),
        (
            {"a.src": f"{TITLE} <eos> {TEXT}\n\n", "a.tgt": "tidal power;<peos>;green energy\n"},
            [],
            "1",
        ),
        (
            {"a.src": {"id": 7, "title": TITLE, "abstract": TEXT}, "a.tgt": {"tgt": PHRASES}},
            [],
            "7",
        ),
        (
            {"s/docs/9.txt": f"{TITLE}\n{TEXT}", "s/keys/9.key": "tidal power\ngreen energy\n"},
            ["s", "--title-line"],
            "9",
        ),
        (
            {
                "s/9.abstr": "Tidal\r\n\tpower\r\nA turbine\r\n\tturns.",
                "s/9.uncontr": "tidal power; green\r\n\tenergy; tidal power",
            },
            ["s", "--title-line"],
            "9",
        ),
    ],
)
def test_every_layout_gives_the_same_document(files, args, name):
    expected = kptk.Document(TEXT, title=TITLE, id=name, keyphrases=PHRASES)
    assert convert(files, *(args or files)) == [expected]


@pytest.mark.parametrize(
    ("files", "args", "cause"),
    [
        ({"a.src": "one\ntwo\n", "a.tgt": "x\n"}, [], "a.tgt ends before line 2"),
        ({"s/a/1.txt": "x", "s/b/1.txt": "y"}, ["s"], "have the same name"),
        ({"s/1.txt": "x"}, ["s"], "no document with keyphrases"),
    ],
)
def test_a_set_that_does_not_pair_up_writes_nothing(files, args, cause):
    with pytest.raises(SystemExit, match=cause):
        convert(files, *(args or files))
    assert not Path("out.jsonl.gz").exists()
