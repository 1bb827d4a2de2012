from itertools import combinations_with_replacement, groupby, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyphrase_toolkit.text.words import BREAK, split_words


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
        ("a <style> tag", ["a", BREAK, "tag"]),
        ("a <script> or </style> tag", ["a", BREAK, "or", BREAK, "tag"]),
        ("<style>p { color: red }</style>", [BREAK, BREAK]),
        ("x<y and z>w", ["x", "<", "y", "and", "z", ">", "w"]),
        ("see www.example.org/a or a.b@example.org", ["see", BREAK, "or", BREAK]),
        ("Methods\nSoil cores", ["Methods", BREAK, "Soil", "cores"]),
        ("soil\ncores", ["soil", "cores"]),
        ("soil\r\n\r\ncores", ["soil", BREAK, "cores"]),
        ("f" * 200, [BREAK]),
        ("“tide” ‘mill’", ['"', "tide", '"', "'", "mill", "'"]),
        ("Ohmʼs Ohm´s Ohm&#39;s Ohm&rsquo;s", ["Ohm", "'s"] * 4),
        ("caf&#233; Stra&szlig;e R&amp;amp;D &bogus;", ["café", "Straße", "R&D", BREAK]),
        (r"G\"odel G\"{o}del G{\"o}del G¨odel", ["Gödel"] * 4),
        (r"\'Ecole fa\c{c}ade na\"{\i}ve Gau{\ss}", ["École", "façade", "naïve", "Gauß"]),
        (r"\"empty\"", ["\\", '"', "empty", "\\", '"']),
        (r"CO$_2$ CO<sub>2</sub> m<sup>2</sup> Ca²⁺", ["CO₂", "CO₂", "m²", "Ca²", "⁺"]),
        (r"$k$-means <i>k</i>-means $\alpha$-helix", ["k-means", "k-means", "α-helix"]),
        (r"R\&D heat~pump ERR\_CONN\_RESET", ["R&D", "heat", "pump", "ERR_CONN_RESET"]),
        ("v2.3.1. v2.0-rc.1 0x80070005", ["v2.3.1", ".", "v2.0-rc.1", "0x80070005"]),
        ("real-\ntime data-\nbase", ["real-time", "database"]),
        ("irri- gation irri\x02gation classiﬁ cation", ["irrigation"] * 2 + ["classification"]),
        ("pre-\nand post-harvest", ["pre", "-", "and", "post-harvest"]),
        ("staﬀ room, gas- or oil", ["staff", "room", ",", "gas", "-", "or", "oil"]),
        (
            r"<i>salt</i> marsh **sand** dune \emph{mud} flat",
            ["salt", "marsh", "sand", "dune", "mud", "flat"],
        ),
        ("<b>Aims</b> Soil", [BREAK, "Aims", BREAK, "Soil"]),
        ("<script>if (a<b) go()</script><!-- <b>old</b> -->", [BREAK] * 3),
        ("[weir](docs/weir.md) pool", ["[", "weir", BREAK, "pool"]),
        ("## Soil\ncores\n- clay", ["#", "#", "Soil", BREAK, "cores", BREAK, "-", "clay"]),
        (r"in /var/log/pump or C:\Program Files\Pump\a.log", ["in", BREAK, "or", BREAK]),
        ("example.org/weir 10.1000/weir.1 {a, b}@example.org", [BREAK] * 3),
        ("2025-03-03T09:14:00Z \x1b[31mERROR\x1b[0m disk", [BREAK, "ERROR", "disk"]),
        ("soil\r\rcores", ["soil", BREAK, "cores"]),
    ],
)
def test_forms(text, forms):
    assert [word.form for word in split_words(text)] == forms


# Whole and broken pieces of everything that is read or passed over.
PIECES = [
    *["heat", "pumps", "Ash", "WHO", "k", "irri", "gation", "and", "KeyError", "İ", "ß", "潮汐"],
    *["e\u0301", "ﬁ", "🌊", "\u200d", "\xad", "\xa0", "¨", "²", "¹²", "12", "3,4", "2004", "'s"],
    *"-.,:;'’´$\\{}[]()<>*_`~%&#@/©\n\r\t",
    *[
        "&amp;",
        "&eacute;",
        "&#39;",
        "&lt;",
        "&#10;",
        "&shy;",
        "<i>",
        "</i>",
        "<br>",
        "<sub>2</sub>",
    ],
    *["<sup>1,2</sup>", "$_2$", "$k$", '\\"o', "\\'{e}", "{\\ss}", "\\emph{", "\\cite{a}", "\\&"],
    *[
        "-\n",
        "- ",
        "\n\n",
        "\n> ",
        "[3]",
        " et al.",
        "(Ash, 2004)",
        "\nReferences\n",
        "\nThanks,\n",
    ],
    *["Hi ", "www.", "org.", "at a.B(B.java:1)", "RESULTS", "\\section{", "```"],
    *[" "] * 20,
]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)


def is_a_word(word):
    return word.form[0].isalnum()


@settings(max_examples=300)
@given(TEXTS)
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


@settings(max_examples=300)
@given(TEXTS)
def test_a_run_of_words_cut_out_by_its_offsets_reads_the_same(text):
    runs = [list(run) for are_words, run in groupby(split_words(text), is_a_word) if are_words]
    for words in runs:
        for first, last in combinations_with_replacement(range(min(len(words), 6)), 2):
            alone = filter(is_a_word, split_words(text[words[first].start : words[last].end]))
            assert [word.form for word in alone] == [word.form for word in words[first : last + 1]]


@given(st.text(), st.sampled_from(["caf&eacute;", "cafe\u0301", "caf\\'{e}", "ca\xadfé"]))
def test_offsets_count_code_points_of_the_untouched_text(before, written):
    before = "".join(c for c in before if c not in "<$\\>©Ⓒ`")  # these may open a longer stretch
    start = len(before) + len(" &amp; the ")
    words = split_words(f"{before} &amp; the {written} is open")
    assert ("café", start, start + len(written)) in words


@pytest.mark.parametrize("written", ["0.a-\nA", "C#\xad2"])
def test_a_word_that_mending_would_split_is_passed_over(written):
    assert [word.form for word in split_words(written)] == [BREAK]
