import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyphrase_toolkit import Document, phrase_key
from keyphrase_toolkit.core.errors import ModelError
from keyphrase_toolkit.supervised.built_in.suggester import (
    LEAST_PROBABILITY,
    SHIPPED,
    DocumentWords,
    Suggester,
    shipped_suggester,
)
from keyphrase_toolkit.text.analysis import Analysis

KNOWN_FIELDS = {
    "deep learning": "We train a convolutional network to segment tumours in MRI scans.",
    "real-time systems": "A scheduling algorithm for real-time tasks on multiprocessors.",
    "question answering": "We propose a transformer that ranks passages for open-domain questions.",
    "ethics": "This thesis examines Kant's account of moral obligation and its reception by Hegel.",
}
OTHER_TEXTS = [
    "Cream the butter and sugar until pale, then beat in the eggs one at a time. Fold in the "
    "flour and lemon zest, pour into a lined tin and bake for forty minutes.",
    "The Tenant shall pay the rent monthly in advance and keep the premises in good repair. The "
    "Tenant shall not sublet without the Landlord's prior written consent.",
    "United came from behind to beat City on Saturday, the winner a header from a corner. The "
    "manager praised his goalkeeper, and the win lifts the side to third in the league.",
    "I bought this kettle three months ago and the lid already sticks. Would not buy again.",
    "I was charged twice for my March subscription. Could you reverse one of the payments?",
    "She stood at the window long after the carriage had gone, watching the rain darken the "
    "gravel. Somewhere below a door closed. She folded the letter and put it in the fire.",
    "Nous proposons une méthode d'apprentissage pour la classification automatique de documents. "
    "Le modèle utilise des représentations vectorielles et obtient de bons résultats.",
    "The washing machine is broken again.",
    "My daughter is learning to ride a bike.",
    "",
]


def suggest(*texts, count=10):
    return shipped_suggester().suggest([Analysis.of(Document(text)) for text in texts], count)


def offered(text):
    found = suggest(text)
    labels = found.labels[found.probabilities >= LEAST_PROBABILITY]
    return [shipped_suggester().texts[label] for label in labels]


@pytest.mark.parametrize(("phrase", "text"), KNOWN_FIELDS.items())
def test_one_sentence_of_a_known_field_gets_its_subject(phrase, text):
    assert phrase in offered(text)


@pytest.mark.parametrize("text", OTHER_TEXTS)
def test_it_is_silent_outside_the_fields_that_it_knows(text):
    assert offered(text) == []


def test_a_long_text_is_no_surer_than_its_abstract(sample):
    abstracts = [document.text for document in sample[:12]]
    assert suggest(" ".join(abstracts)).probabilities.max() < 0.5


def test_a_document_gets_the_same_suggestions_in_any_batch(sample):
    texts = [document.text for document in sample[:20]]
    together = suggest(*texts)
    for row, text in enumerate(texts):
        alone, own = suggest(text), together.owners == row
        assert alone.labels.tolist() == together.labels[own].tolist()
        assert alone.probabilities.tolist() == together.probabilities[own].tolist()


def test_the_title_terms_come_first():
    reading = DocumentWords.of(
        Analysis.of(Document("Old boilers and a pump.", title="Pumps for heat"))
    )
    assert list(reading.terms)[: reading.title_terms] == ["pump", "heat"]


def test_an_empty_batch_gets_nothing():
    found = suggest()
    assert len(found.labels) == len(found.familiarity) == 0


WORDS = st.sampled_from([*" ".join(KNOWN_FIELDS.values()).split(), *KNOWN_FIELDS, "?", "42", "é"])


@settings(max_examples=40)
@given(st.lists(st.lists(WORDS, max_size=30).map(" ".join), max_size=4), st.integers(0, 80))
def test_suggestions_are_absent_probable_and_in_order(texts, count):
    found = suggest(*texts, count=count)
    assert found.owners.tolist() == sorted(found.owners)
    for row, text in enumerate(texts):
        chances, labels = (
            array[found.owners == row] for array in (found.probabilities, found.labels)
        )
        assert len(set(labels)) == len(labels) <= count
        assert chances.tolist() == sorted(chances, reverse=True)
        assert all(0 <= chance <= found.familiarity[row] <= 1 for chance in chances)
        body = f" {phrase_key(text)} "
        assert not [label for label in labels if f" {shipped_suggester().keys[label]} " in body]


def test_the_labels_are_readable_and_have_the_keys_of_their_spellings():
    suggester = shipped_suggester()
    assert list(map(phrase_key, suggester.texts)) == suggester.keys
    assert len(set(suggester.keys)) == len(suggester.keys)
    assert not [text for text in suggester.texts if re.search(r"(?i)[][()<>:;]|\bdigit\b", text)]
    assert SHIPPED.stat().st_size <= 8_000_000


def test_a_damaged_file_is_named(tmp_path):
    path = tmp_path / "cut.safetensors"
    path.write_bytes(SHIPPED.read_bytes()[:5000])
    with pytest.raises(ModelError, match=r"cut\.safetensors"):
        Suggester.load(path)


def test_it_loads_no_model_library():
    program = (
        "import sys; from keyphrase_toolkit.supervised.built_in.suggester import Suggester;"
        "Suggester.load(); sys.exit(bool({'torch', 'faiss'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
