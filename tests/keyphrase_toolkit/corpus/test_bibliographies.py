import re
import textwrap

import pytest

from keyphrase_toolkit import Document, KptkError, read_corpus
from keyphrase_toolkit.core.errors import KptkWarning


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode())
    return folder / name


def wrapped(text, indent):
    return f"\n{indent}".join(textwrap.wrap(text, break_on_hyphens=False, break_long_words=False))


def as_bibtex(d):
    title, text = (re.sub(r"[%&$#_]", r"\\\g<0>", wrapped(t, "  ")) for t in (d.title, d.text))
    fields = f'Title = {{{{{title}}}}},\n abstract = {{{text}}},\n keywords = "%s"'
    return f"@article{{{d.id},\n {fields.replace('%s', '; '.join(d.keyphrases))}\n}}\n"


def as_ris(d):
    keywords = "".join(f"KW  - {phrase}\n" for phrase in d.keyphrases)
    text = wrapped(d.text, "")
    return f"TY  - JOUR\nID  - {d.id}\nTI  - {d.title}\nAB  - {text}\n{keywords}ER  - \n"


def as_pubmed(d):
    keywords = "".join(f"OT  - {phrase}\n" for phrase in d.keyphrases)
    number = d.id.encode().hex().translate(str.maketrans("abcdef", "123456"))
    return f"PMID- {number}\nTI  - {d.title}\nAB  - {wrapped(d.text, ' ' * 6)}\n{keywords}"


def as_web_of_science(d):
    text, keywords = wrapped(d.text, "   "), wrapped("; ".join(d.keyphrases), "   ")
    return f"PT J\nTI {d.title}\nDE {keywords}\nID OTHER\nAB {text}\nUT {d.id}\nER\n"


@pytest.mark.parametrize("named_as_text", [False, True])
@pytest.mark.parametrize(
    ("suffix", "opening", "write"),
    [
        (".bib", "% Saved today\n", as_bibtex),
        (".ris", "", as_ris),
        (".nbib", "", as_pubmed),
        (".ciw", "FN Web of Science\nVR 1.0\n", as_web_of_science),
    ],
)
def test_the_sample_is_the_same(suffix, opening, write, named_as_text, sample, tmp_path):
    content = "\ufeff" + (opening + "\n".join(map(write, sample))).replace("\n", "\r\n")
    found = list(read_corpus(saved(tmp_path, "a.txt" if named_as_text else f"a{suffix}", content)))
    assert [(d.title, d.text, d.keyphrases) for d in found] == [
        (d.title, d.text, d.keyphrases) for d in sample
    ]
    assert all(
        a.id.isdigit() if suffix == ".nbib" else a.id == b.id
        for a, b in zip(found, sample, strict=True)
    )


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            r"Caf{\'e} {DNA} Schr\"{o}dinger, gar\c con, na{\"\i}ve",
            "Café DNA Schrödinger, garçon, naïve",
        ),
        (r"40% of R&D \& 5\% of C# in \emph{vivo}", "40% of R&D & 5% of C# in vivo"),
        (r"$5 or $10 for $\alpha$ decay", "$5 or $10 for α decay"),
        (r"Fig.~2 shows ~5 cases---a few", "Fig. 2 shows ~5 cases—a few"),
        (r"the \LaTeX{} user\textquotesingle{}s \href{http://a.b}{page}", "the LaTeX user's page"),
        (r"a \textless{} b, {\bf bold} \texttt{snake\_case}", "a < b, bold snake_case"),
    ],
)
def test_latex_becomes_text(source, text, tmp_path):
    [document] = read_corpus(saved(tmp_path, "a.bib", f"@misc{{k, abstract = {{{source}}}}}"))
    assert document.text == text


def test_bibtex_with_strings_and_repeats_loses_nothing(tmp_path):
    content = """Scopus
    @string{sea = "The Sea"}
    @comment{nothing}
    @book{007, title = sea, year = 2020, url = {http://a.b/~c%20d}}
    @book{007, title = {Dunes}}
    @book{c, title = {Salt}, keywords = {a}, keywords = {b}}
    """
    records = list(read_corpus(saved(tmp_path, "a.bib", content)).records())
    assert [record.document for record in records] == [
        Document(title="The Sea", id="007"),
        Document(title="Dunes", id="007"),
        Document(title="Salt", id="c", keyphrases=("a", "b")),
    ]
    assert records[0].cells["url"] == "http://a.b/~c%20d"


def test_ris_with_older_tags_and_a_keyword_a_line(tmp_path):
    content = "Provider: X\n\nTY - JOUR\nT1  – Dunes\nAU - A\nAU - B\nN2 - Sand\nKW - a\nb; c\nER -"
    [record] = read_corpus(saved(tmp_path, "a.ris", content)).records()
    assert record.document == Document("Sand", title="Dunes", id="1", keyphrases=("a", "b", "c"))
    assert record.cells["authors"] == "A; B"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "a.bib",
            "\n@misc{a, title = {Open\n@misc{2, title = {Dunes}}",
            "line 2: not valid BibTeX",
        ),
        (
            "a.ris",
            "\nTY  - JOUR\nTI  - a\nTY  - JOUR\nTI  - Dunes\nER  - ",
            "line 2: .* an ER line",
        ),
        ("a.ris", "\nTI  - a\nER  - \nTY  - JOUR\nTI  - Dunes\nER  - ", "line 2: .* a TY line"),
    ],
)
def test_a_broken_entry_takes_no_other_with_it(name, content, cause, tmp_path):
    path = saved(tmp_path, name, content)
    with pytest.raises(KptkError, match=cause):
        list(read_corpus(path))
    with pytest.warns(KptkWarning, match=cause):
        assert list(read_corpus(path, on_error="skip")) == [Document(title="Dunes", id="2")]


@pytest.mark.parametrize("name", ["a.bib", "a.ris"])
def test_prose_is_not_an_empty_bibliography(name, tmp_path):
    with pytest.raises(KptkError, match=f"{name}: there is no"):
        list(read_corpus(saved(tmp_path, name, "Please sign in to export.")))
