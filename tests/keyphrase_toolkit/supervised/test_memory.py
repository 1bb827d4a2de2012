from dataclasses import replace

import numpy as np
import pytest
from keyphrase_toolkit.supervised.evidence import Evidence
from keyphrase_toolkit.supervised.findings import Finding, Request

import keyphrase_toolkit as kptk
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.supervised.memory import LabelMemory
from keyphrase_toolkit.supervised.profiles import profiles_of
from keyphrase_toolkit.supervised.rescoring import PRIORS, Rescorer
from keyphrase_toolkit.text.analysis import Analysis


@pytest.fixture(scope="module")
def memory(sample):
    marked = [replace(d, keyphrases=[*d.keyphrases, f"shelf {n}"]) for n, d in enumerate(sample)]
    return LabelMemory.build(marked, progress=False)


def recalled(memory, document):
    evidence = Finding(document).absent_evidence(memory, Request(["memory"]))
    return [phrase.text for phrase in Rescorer(PRIORS["absent"]).ranked(evidence, 300)]


def test_no_document_finds_itself_or_a_near_copy(memory, sample):
    for number, document in list(enumerate(sample))[::8]:
        copy = replace(document, text=f"{document.text.upper()} Reprinted by permission.")
        for asked in (document, copy):
            assert f"shelf {number}" not in (found := recalled(memory, asked))
            assert any(text.startswith("shelf") for text in found)
        assert f"shelf {number}" in recalled(memory, kptk.Document(document.title))


@pytest.mark.parametrize(("others", "found"), [(1, False), (2, True)])
def test_a_label_whose_words_the_text_has_needs_no_vote_but_two_other_documents(others, found):
    asked = kptk.Document("The pump gives off heat.", keyphrases=["heat pump"])
    unrelated = [replace(asked, text=text) for text in ("A boiler.", "A stove.")]
    memory = LabelMemory.build([asked, *unrelated[:others]], progress=False)
    assert recalled(memory, asked) == ["heat pump"] * found


def test_a_text_fits_the_profile_of_its_own_subject_best(subjects):
    memory = LabelMemory.build(subjects[4:], progress=False)
    labels = [kptk.phrase_key(document.keyphrases[0]) for document in subjects[:4]]
    for own, document in enumerate(subjects[:4]):
        profiles = profiles_of(
            memory.rows_of([*labels, "unheard of"]), memory, Analysis.of(document).compact
        )
        assert profiles.lift.argmax() == profiles.similarity.argmax() == own
        assert [column[-1] for column in profiles] == pytest.approx([0, 0, 0], abs=1e-6)


def test_a_profile_leaves_out_the_text_itself(memory, sample):
    profiles = profiles_of(
        memory.rows_of(["shelf 0", "shelf 1"]), memory, Analysis.of(sample[0]).compact
    )
    assert profiles.documents.tolist() == [0, 1]
    assert (profiles.similarity[0], profiles.lift[0]) == pytest.approx((0, 0), abs=1e-6)


def test_labels_are_counted_by_key_and_spelled_the_commonest_way():
    texts = {"A heat pump.": "Heat-Pumps", "A boiler.": "heat  pump", "A stove.": "heat pump"}
    documents = [kptk.Document(t, keyphrases=[label, label, "?"]) for t, label in texts.items()]
    labels = LabelMemory.build(documents, progress=False).labels.drop_columns("hash").to_pylist()
    assert labels == [{"key": "heat pump", "text": "heat pump", "documents": 3, "absent": 2}]


@pytest.mark.parametrize("text", ["", "?!", "zzz qqq"])
def test_a_document_like_no_other_recalls_nothing(text, memory):
    assert recalled(memory, kptk.Document(text)) == []


def test_the_rescorer_follows_many_documents_and_not_a_few():
    phrases = [kptk.Keyphrase(text, text, 0, False, "memory") for text in ("right", "wrong")]
    evidence = Evidence(phrases, {"base": np.ones(2), "votes": np.array([8.0, 9.0])})
    gold = Gold(kptk.Document("Text.", keyphrases=["right"]))
    for count, best in ((2, "wrong"), (500, "right")):
        rescorer = Rescorer.fit([evidence] * count, [gold] * count, "absent")
        assert rescorer.ranked(evidence, 1)[0].text == best
