from dataclasses import FrozenInstanceError

import pytest

from keyphrase_toolkit import Document, Keyphrase, KptkError, Span
from keyphrase_toolkit.core.document import MAX_CHARACTERS, as_documents, fingerprint, stable_hash

SPAN = Span("title", 0, 4)


@pytest.mark.parametrize(
    ("value", "field"),
    [
        (Document("tide", keyphrases=["tide"]), "text"),
        (SPAN, "start"),
        (Keyphrase("tide", "tide", 0.5, True, "bank", (SPAN,)), "score"),
    ],
)
def test_values_are_immutable_and_hashable(value, field):
    assert value in {value}
    with pytest.raises(FrozenInstanceError):
        setattr(value, field, None)


def test_half_a_surrogate_pair_is_replaced_in_place():
    assert Document("a\ud83d b").text == "a\ufffd b"


def test_the_fingerprint_sees_content_alone():
    mark = fingerprint(Document("low  tide\n", title="Sea", id="1"))
    assert mark == fingerprint(Document("low tide", title="Sea", id="2", keyphrases=["x"]))
    assert mark != fingerprint(Document("tide", title="Sea low"))


@pytest.mark.parametrize("text", [" low tide ", "low\ttide", "low\xa0tide", "low\u2003tide\x1f"])
def test_a_stored_fingerprint_is_that_of_the_words(text):
    assert fingerprint(Document(text, title="Sea")) == stable_hash("Sea\nlow tide")


def test_missing_ids_are_positions():
    items = ["a", Document("b", id="x"), Document("c")]
    assert [document.id for document in as_documents(items)] == ["1", "x", "3"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Document(None), "text is NoneType"),
        (lambda: Document("a", keyphrases="a; b"), "list of strings"),
        (lambda: Document("a" * (MAX_CHARACTERS + 1)), "limit is 5,000,000"),
        (lambda: list(as_documents("papers.csv")), "read_corpus"),
        (lambda: list(as_documents(["a", 7])), "document 2 is int"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(KptkError, match=message):
        mistake()
