from dataclasses import replace

import numpy as np
import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.options import Options
from keyphrase_toolkit.index.lookup import find_rows, hashes_of
from keyphrase_toolkit.ranking.batch import Batch
from keyphrase_toolkit.ranking.candidates import Candidates
from keyphrase_toolkit.supervised.memory import LabelMemory, profiles_of
from keyphrase_toolkit.supervised.pipelines import pipelines_of
from keyphrase_toolkit.supervised.rescoring import PRIORS, WEIGHED, Rescorer
from keyphrase_toolkit.supervised.sources import ModelParts
from keyphrase_toolkit.text.analysis import Analysis
from keyphrase_toolkit.text.languages import ENGLISH


@pytest.fixture(scope="module")
def memory(sample):
    marked = [replace(d, keyphrases=[*d.keyphrases, f"shelf {n}"]) for n, d in enumerate(sample)]
    return LabelMemory.build(marked, progress=False)


def recalled(memory, document):
    parts = ModelParts(None, None, memory)
    pipeline = pipelines_of(parts, {"memory": Rescorer(PRIORS["absent"])}).absent
    [phrases] = pipeline.phrases(Batch([document], ENGLISH, None, Options(), [parts]), 300)
    return [phrase.text for phrase in phrases]


def profiles_for(keys, memory, document):
    rows = find_rows(memory.column("hash"), hashes_of(keys))
    return profiles_of(rows, memory, Analysis.of(document))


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
    for number, document in enumerate(subjects[:4]):
        profiles = profiles_for([*labels, "unheard of"], memory, document)
        assert profiles.lift.argmax() == profiles.similarity.argmax() == number
        assert [column[-1] for column in profiles] == pytest.approx([0, 0, 0], abs=1e-6)


def test_a_profile_leaves_out_the_text_itself(memory, sample):
    profiles = profiles_for(["shelf 0", "shelf 1"], memory, sample[0])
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
    columns = dict.fromkeys(Rescorer(dict.fromkeys(WEIGHED["absent"], 0)).scorer.weights, 0.0)
    columns |= {"bias": 1.0, "log_label_votes": np.array([8.0, 9.0])}
    table = Candidates(None, [0, 0], text=["right", "wrong"], **columns)
    for count, best in ((2, "wrong"), (500, "right")):
        rescorer = Rescorer.fit([table] * count, [True, False] * count, "absent", PRIORS["absent"])
        assert table["text"][rescorer.scorer(table).argmax()] == best
