import gzip

import openpyxl
import pytest

from keyphrase_toolkit import KptkError
from keyphrase_toolkit.corpus.vocabulary import read_vocabulary

EXPECTED = [("007", "Hypertension", {"high blood pressure", "HTN"}), ("D2", "Heat pumps", set())]
SKOS = "http://www.w3.org/2004/02/skos/core#"
FILES = {
    "plain.csv": "id,term,synonyms\n007,Hypertension,high blood pressure; HTN\nD2,Heat pumps,\n",
    "excel.CSV": "\ufeffOur terms;;\r\n\r\nID;Preferred Term;Used For\r\n"
    '007;Hypertension;"high blood pressure, HTN"\r\n;;\r\nD2;Heat pumps;\r\n',
    "wide.tsv": "Label\tSynonym 1\tSynonym 2\tURI\n"
    "Hypertension\thigh blood pressure\tHTN\t007\nHeat pumps\t\t\tD2\n",
    "long.csv": "id,term,synonym\n007,Hypertension,high blood pressure\n,,HTN\nD2,Heat pumps,\n",
    "terms.ttl": f"""@prefix skos: <{SKOS}> .
        <007> skos:prefLabel "Hypertension"@en, "Hypertonie"@de ;
            skos:altLabel "high blood pressure"@en-GB, "Bluthochdruck"@de ; skos:hiddenLabel "HTN" .
        <D2> skos:prefLabel "Heat pumps"@en .
        <all> a skos:ConceptScheme ; skos:prefLabel "Our terms"@en .""",
    "terms.rdf": f"""<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{SKOS}">
        <Concept r:about="007"><prefLabel>Hypertension</prefLabel><altLabel>HTN</altLabel>
            <altLabel>high blood pressure</altLabel></Concept>
        <Concept r:about="D2"><prefLabel>Heat pumps</prefLabel></Concept></r:RDF>""",
}


def terms_in(source, language="en"):
    terms = read_vocabulary(source).for_language(language)
    return [(term.id, term.label, set(term.synonyms)) for term in terms]


def written(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_terms(name, tmp_path):
    assert terms_in(written(tmp_path, name, FILES[name])) == EXPECTED
    packed = gzip.compress(FILES[name].encode())
    assert terms_in(written(tmp_path, f"{name}.gz", packed)) == EXPECTED


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for line in FILES["plain.csv"].splitlines():
        book.active.append(line.split(","))
    book.save(tmp_path / "terms.xlsx")
    assert terms_in(tmp_path / "terms.xlsx") == EXPECTED


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", "# Our terms\nHeat pumps\n\n- Rye bread \n"),
        ("headed.csv", "Keywords\nHeat pumps\nRye bread\n"),
        ("bare.csv", "Heat pumps\nRye bread\n"),
    ],
)
def test_a_term_with_no_id_is_its_own(name, content, tmp_path):
    expected = [(label, label, set()) for label in ("Heat pumps", "Rye bread")]
    assert sorted(terms_in(written(tmp_path, name, content))) == expected


def test_annifs_form(tmp_path):
    path = written(tmp_path, "subjects.tsv", "<urn:t:1>\tHeat pumps\n<urn:t:2>\tRye\t64.5\n")
    assert terms_in(path) == [("urn:t:1", "Heat pumps", set()), ("urn:t:2", "Rye", set())]


def test_the_language_chooses_the_labels(tmp_path):
    path = written(tmp_path, "terms.ttl", FILES["terms.ttl"])
    assert terms_in(path, "de") == [("007", "Hypertonie", {"Bluthochdruck", "HTN"}), EXPECTED[1]]
    assert [label for _, label, _ in terms_in(path, "fr")] == ["Hypertension", "Heat pumps"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", "\n", "holds no term"),
        ("odd.csv", "colour,size\nred,big\n", "no column of terms"),
        ("orphan.csv", "term,synonyms\n,HTN\n", "line 2.*synonyms but no term"),
        ("broken.ttl", "<a> skos:prefLabel", "Turtle"),
        ("latin.txt", "café".encode("latin-1"), "Save it as UTF-8"),
        ("terms.pdf", "", "does not read terms from .pdf"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(name, content, cause, tmp_path):
    with pytest.raises(KptkError, match=cause) as caught:
        read_vocabulary(written(tmp_path, name, content))
    assert name in str(caught.value)


RELATED = {
    "terms.csv": "id,term,Broader,Related terms,replaced_by,deprecated\n"
    "1,Pumps,,,,\n2,Heat pumps,1,Boilers,,\n3,Boilers,,elsewhere,,no\n"
    "4,Heat movers,,,5,\n5,,,,Heat pumps,\n6,Gone,1,,,TRUE\n7,Loop,,,8,\n8,Ring,,,7,\n",
    "terms.ttl": f"""@prefix skos: <{SKOS}> . @prefix dct: <http://purl.org/dc/terms/> .
        @prefix owl: <http://www.w3.org/2002/07/owl#> .
        <1> skos:prefLabel "Pumps"; skos:narrower <2>, <6> .
        <2> skos:prefLabel "Heat pumps"; skos:broader <1>; dct:replaces <5> .
        <3> skos:prefLabel "Boilers"; skos:related <2>, <elsewhere>; owl:deprecated false .
        <4> skos:prefLabel "Heat movers"; owl:deprecated true; dct:isReplacedBy <5> .
        <6> skos:prefLabel "Gone"; owl:deprecated true .""",
}


@pytest.mark.parametrize("name", RELATED)
def test_links_and_replacements(name, tmp_path):
    path = written(tmp_path, name, RELATED[name])
    assert terms_in(path) == [
        ("1", "Pumps", set()),
        ("2", "Heat pumps", {"Heat movers"}),
        ("3", "Boilers", set()),
    ]
    vocabulary = read_vocabulary(path)
    assert vocabulary.links == (("1", "2"), ("2", "3"))
    assert vocabulary.replaced == (("4", "2"), ("5", "2"))
    assert vocabulary.from_json(vocabulary.to_json()) == vocabulary
