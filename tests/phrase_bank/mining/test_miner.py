import pytest
import spacy
from spacy.language import Language

from keyphrase_toolkit import Document, KptkError
from keyphrase_toolkit.ranking.spelling import spelling
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.grammar.corrections import corrected
from keyphrase_toolkit.text.grammar.english import parts_of_phrases, plain_phrases, whole_phrases
from phrase_bank.mining.tagger import load_tagger
from tests.phrase_bank.mining.places import keyed_places


def whole(text, tagger=None):
    analysis = Analysis.of(Document(text))
    found = keyed_places(analysis, tagger or load_tagger())
    return list({key: spelling(analysis, place[:2]) for key, place in found if place[2]}.values())


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (
            "We propose a novel routing protocol for distributed systems.",
            ["routing protocol", "distributed systems"],
        ),
        ("A gas-fired boiler needs a flue.", ["gas-fired boiler", "flue"]),
        ("Shepherds sheared sheep.", ["Shepherds", "sheep"]),
        ("It is used for question answering.", ["question answering"]),
        ("COLD CLIMATES\n\nThey like cold climates.", ["cold climates"]),
        ("Do NOT open the valve.", ["valve"]),
        ("Granite", ["Granite"]),
        ("It was 555-0199 or 2,400.", []),
    ],
)
def test_whole_phrases(text, phrases):
    assert whole(text) == phrases


@pytest.mark.parametrize("phrase", ["Parkinson's disease", "type 2 diabetes", "Windows 11"])
def test_set_patterns(phrase):
    assert phrase in whole(f"She wrote a book about {phrase}.")


def test_patterns_over_classes():
    classes = "xvGNNxANA"
    assert list(whole_phrases(classes)) == [(2, 5), (6, 8)]
    assert list(plain_phrases(classes)) == [(3, 5), (6, 8)]
    assert set(parts_of_phrases("ANNoN")) == {(0, 2), (1, 2), (0, 3), (1, 3), (2, 3), (4, 5)}
    assert list(plain_phrases("NNNNN")) == []


def test_form_overrules_the_tagger():
    assert corrected(["the", "WHO", "who", "C#", "2020", "%"], "xxNVNN") == "xPxPxx"


def test_a_long_text_gets_the_classes_of_its_sentences():
    sentence = ["The", "old", "mill", "grinds", "the", "wheat", "."]
    assert load_tagger().tag([[], sentence * 900]) == ["", "xANVxNx" * 900]


@Language.component("long_words_are_nouns")
def long_words_are_nouns(doc):
    for token in doc:
        token.pos_ = "NOUN" if len(token) > 4 else "X"
    return doc


def test_any_pipeline_is_aligned_with_our_words(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("long_words_are_nouns")
    nlp.to_disk(tmp_path)
    text = "(We) do <b>quickly</b> use a oil-fired stove, ever"
    assert whole(text, load_tagger(str(tmp_path))) == ["quickly", "oil-fired stove"]


def test_a_pipeline_must_exist_and_tag(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(KptkError, match="no parts of speech"):
        load_tagger(str(tmp_path))
    with pytest.raises(KptkError, match="cannot load the spaCy pipeline 'not_installed'"):
        load_tagger("not_installed")
