from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit import Document, Keyphrase, LabelledDocument
from recipes.search_index import add, connect, main, remove, search

SAMPLE = str(Path(kptk.__file__).parent / "corpus" / "sample.jsonl")


def result(id, text, *concepts):
    phrases = (Keyphrase(c, c, 1, c in text, "bank", concept=c) for c in concepts)
    return LabelledDocument(Document(text, id=id), tuple(phrases))


RESULTS = [
    result("a", "A school sold its heat pump and its boiler.", "school", "boiler"),
    result("b", "A school got a heat pump and a panel.", "school", "heat pump", "renewable energy"),
    result("c", 'Do NOT say "text: farm*" near a farm.', "farm", "o'clock"),
]


@pytest.fixture(scope="module")
def index():
    with closing(connect(":memory:")) as index:
        add(index, RESULTS)
        yield index


def ids(index, *arguments, **options):
    return [id for id, _ in search(index, *arguments, **options).hits]


def test_a_phrase_raises_a_document_and_an_absent_one_finds_it(index):
    assert ids(index, "heat pumps") == ["b", "a"]
    assert ids(index, "heat pumps", fields=["phrases"]) == ["b"]
    assert ids(index, "renewable energy") == ["b"]
    assert ids(index, "renewable energy", fields=["title", "text"]) == []


def test_facets_count_all_the_hits_and_narrow_them(index):
    assert search(index, "pump", most=1) == ([("b", "")], [("school", 2)])
    assert search(index, "pump", ["school", "boiler"]) == (
        [("a", "")],
        [("boiler", 1), ("school", 1)],
    )
    assert ids(index, "farm", ["o'clock"]) == ["c"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("NOT farm", ["c"]),
        ("boiler OR farm", []),
        ("boil*", []),
        ('"text: farm', ["c"]),
        ("text:boiler", []),
        ("boiler - ( \0 \udcff", ["a"]),
        ("", []),
    ],
)
def test_a_query_has_no_operators(index, query, found):
    assert ids(index, query) == found


@settings(max_examples=50)
@given(st.text(st.sampled_from("\"'*:^(){}+-,;\\ \0\n\udcff")))
def test_punctuation_changes_nothing_in_a_query_and_is_no_facet(index, marks):
    assert ids(index, f"{marks}boiler{marks}") == ["a"]
    assert ids(index, marks) == ids(index, "boiler", [marks]) == []


def test_an_id_that_comes_again_is_replaced_and_a_removed_one_is_gone():
    with closing(connect(":memory:")) as index:
        add(index, [*RESULTS, result("c", "The school has a roof.", "roof")])
        assert remove(index, ["b", "unknown"]) == 1
        assert ids(index, "farm") == []
        assert dict(search(index, "school").facets) == {"school": 1, "boiler": 1, "roof": 1}


def test_the_commands(tmp_path, capsys):
    file = str(tmp_path / "search.db")
    with pytest.raises(SystemExit, match="does not exist"):
        main(["search", file, "heat"])
    main(["add", file, SAMPLE, "--preset", "fast"])
    main(["search", file, "heat", "--facet", "heat pump"])
    hits, facets = capsys.readouterr().out.split("\n\nFacets:\n")
    assert f"{len(hits.splitlines())}  heat pump\n" in facets
    main(["remove", file, *(line.split()[0] for line in hits.splitlines())])
    main(["search", file, "heat", "--facet", "heat pump"])
    assert capsys.readouterr().out.endswith("No document matches.\n")
