from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_toolkit.core.words import BREAK, split_words


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("F#, C++17 and ASP.NET.", ["F#", ",", "C++17", "and", "ASP.NET", "."]),
        ("Node.js v2.3.1 R&D TCP/IP", ["Node.js", "v2.3.1", "R&D", "TCP/IP"]),
        ("client/server", ["client", "/", "server"]),
        ("It ended.Then rain", ["It", "ended", ".", "Then", "rain"]),
        ("human–computer x‑ray", ["human-computer", "x-ray"]),
        ("Ohm’s law isn’t", ["Ohm", "'s", "law", "isn't"]),
        ("photo-\nsynthesis", ["photosynthesis"]),
        ("coal-\r\n  fired", ["coal-fired"]),
        ("SARS-\nCoV-2", ["SARS-CoV-2"]),
        ("fer\xadment", ["ferment"]),
        ("ﬁsh cafe\u0301 caf&eacute;", ["fish", "café", "café"]),
        ("salt&nbsp;marsh &amp; dune", ["salt", "marsh", "&", "dune"]),
        ('<p class="lead">tide</p>', [BREAK, "tide", BREAK]),
        ("<style>p { color: red }</style>", [BREAK, BREAK]),
        ("x<y and z>w", ["x", "<", "y", "and", "z", ">", "w"]),
        ("see www.example.org/a or a.b@example.org", ["see", BREAK, "or", BREAK]),
        ("Methods\nSoil cores", ["Methods", BREAK, "Soil", "cores"]),
        ("soil\ncores", ["soil", "cores"]),
        ("soil\r\n\r\ncores", ["soil", BREAK, "cores"]),
        ("f" * 200, [BREAK]),
    ],
)
def test_forms(text, forms):
    assert [word.form for word in split_words(text)] == forms


@given(st.text() | st.text("ab C+#.-'’&;<>/\n\xad\u0301"))
def test_words_are_in_order_inside_the_text_and_never_empty(text):
    words = split_words(text)
    assert all(word.form and 0 <= word.start < word.end <= len(text) for word in words)
    assert all(left.end <= right.start for left, right in pairwise(words))


@given(
    st.lists(st.text(st.characters(categories=["Ll"], max_codepoint=0x24F), min_size=1, max_size=9))
)
def test_offsets_slice_the_words_out(written):
    text = "🌊 " + "  ".join(written)
    assert [text[word.start : word.end] for word in split_words(text)[1:]] == written
