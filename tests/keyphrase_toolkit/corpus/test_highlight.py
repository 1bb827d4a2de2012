import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_toolkit import Document, Keyphrase, KptkError, LabelledDocument, Span
from keyphrase_toolkit.core.printable import CONTROL
from keyphrase_toolkit.corpus.output.formats import WRITERS, choose_format
from keyphrase_toolkit.corpus.output.layout import Layout, Table, with_no_columns


class Terminal(io.BytesIO):
    def isatty(self):
        return True


def phrase(text, *spans):
    return Keyphrase(text, text, 0.5, bool(spans), "bank", tuple(Span(*span) for span in spans))


def written(document, *phrases, stream=io.BytesIO):
    out, results = stream(), with_no_columns([LabelledDocument(document, phrases)])
    WRITERS["highlight"](Table(Layout()), results, out)
    return out.getvalue().decode()


@pytest.fixture
def colours(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")


def test_present_phrases_are_marked_and_absent_ones_follow():
    document = Document("🌊 A tidal power plant.\r\nThe sea.", title="Tidal power", id="7")
    phrases = (
        phrase("tidal power", ("title", 0, 11), ("text", 4, 15)),
        phrase("power plant", ("text", 10, 21)),
        phrase("power", ("text", 10, 15)),
        phrase("sea", ("text", 28, 31)),
        phrase("energy"),
        phrase("coast"),
    )
    assert written(document, *phrases) == (
        "# 7\n[[Tidal power]]\n🌊 A [[tidal power plant]].\nThe [[sea]].\nAbsent: energy; coast\n\n"
    )
    assert written(Document("Hm.", id="8")) == "# 8\nHm.\n(no keyphrases)\n\n"


@pytest.mark.parametrize(("name", "value"), [("NO_COLOR", "1"), ("TERM", "dumb")])
def test_colour_is_for_a_terminal_that_wants_it(colours, monkeypatch, name, value):
    labelled = Document("The sea."), phrase("sea", ("text", 4, 7))
    assert "The \x1b[30;43msea\x1b[0m." in written(*labelled, stream=Terminal)
    assert "The [[sea]]." in written(*labelled)
    monkeypatch.setenv(name, value)
    assert written(*labelled, stream=Terminal) == written(*labelled)


@given(st.text("ab\x1b[\x07\x9b\r\n\u202e{}🌊", min_size=2))
def test_no_control_character_of_a_document_is_written(text):
    phrases = phrase(text, ("text", 1, len(text))), phrase(text)
    shown = written(Document(text, title=text, id=text), *phrases)
    assert set(CONTROL.findall(shown)) == {"\n"}


def test_it_has_no_columns_and_no_extension(tmp_path):
    with pytest.raises(KptkError, match="highlight format has no columns"):
        choose_format("highlight", None, Layout(keep_columns=True), terminal=True)
    with pytest.raises(KptkError, match=r"does not write \.highlight"):
        choose_format(None, tmp_path / "a.highlight", Layout(), terminal=True)


def test_the_command(run, tmp_path):
    (tmp_path / "a.txt").write_text("The heat pump is in the cellar.")
    status, out, _ = run("extract", tmp_path / "a.txt", "--format", "highlight")
    assert status == 0
    assert "[[heat pump]]" in out
    assert "The heat pump is in the cellar." in re.sub(r"[][]", "", out)
