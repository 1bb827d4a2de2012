import io
import json
from pathlib import Path

import pytest

from keyphrase_toolkit import Document, Keyphrase, KptkError, LabelledDocument, Span
from keyphrase_toolkit.corpus.writing import WRITERS, choose_writer

PHRASES = (
    Keyphrase("Tidal Power", "tidal power", 0.82, True, "bank", (Span("title", 0, 11),)),
    Keyphrase("renewable energy", "renew energi", 0.41, False, "neighbours"),
)


def written(format_name, **document):
    out = io.StringIO()
    WRITERS[format_name]([LabelledDocument(Document(**document), PHRASES)], out)
    return out.getvalue()


def test_the_output_line():
    assert written("jsonl", id="7") == (
        '{"id": "7", "keyphrases": [{"text": "Tidal Power", "key": "tidal power", "score": 0.82, '
        '"present": true, "source": "bank", "spans": [{"field": "title", "start": 0, "end": 11}]}, '
        '{"text": "renewable energy", "key": "renew energi", "score": 0.41, "present": false, '
        '"source": "neighbours", "spans": []}]}\n'
    )


def test_a_cell_is_never_a_formula():
    assert written("csv", id="=1+1").splitlines()[1] == "'=1+1,Tidal Power,renewable energy"


@pytest.mark.parametrize("format_name", WRITERS)
def test_control_characters_do_not_reach_the_terminal(format_name):
    text = written(format_name, id="a\x1b[2J\x9b", title="b\x07\u202e")
    assert not set(text) & set("\x1b\x9b\x07\u202e")


def test_json_keeps_an_escaped_id_whole():
    assert json.loads(written("jsonl", id="é\x9b\u2028"))["id"] == "é\x9b\u2028"


def test_the_format_follows_the_flag_then_the_extension_then_the_stream():
    assert choose_writer("CSV", Path("a.jsonl"), terminal=True) is WRITERS["csv"]
    assert choose_writer(None, Path("a.TSV.gz"), terminal=True) is WRITERS["tsv"]
    assert choose_writer(None, None, terminal=True) is WRITERS["table"]
    assert choose_writer(None, None, terminal=False) is WRITERS["jsonl"]
    with pytest.raises(KptkError, match=r"does not write \.xlsx"):
        choose_writer(None, Path("a.xlsx"), terminal=False)
