"""The expected figures were worked out on paper, or come from scikit-learn."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit.core.errors import KptkWarning
from keyphrase_toolkit.core.vocabulary import Term, Vocabulary

LABELS = ["Tides", "Turbines", "Mercury", "Mercury", "Bread"]
A, B, PLANET, METAL, C = IDS = [f"https://example.org/{number}" for number in range(5)]
VOCABULARY = Vocabulary(tuple(map(Term, IDS, LABELS)))
TERM = {i: {"text": label, "term_id": i} for i, label in zip(IDS, LABELS, strict=True)}
WITH_IDS = [TERM[A], {"text": "estuary"}, TERM[C], TERM[A], TERM[B]]


def figures(predicted, record, **options):
    result = kptk.evaluate([predicted], [{"text": "The tides turn.", **record}], **options)
    return [result[f"terms {name}"] for name in ("P@5", "R@5", "F1@5", "nDCG@5")]


@pytest.mark.parametrize(
    ("predicted", "record", "vocabulary"),
    [
        (WITH_IDS, {"keyphrases": [A, B]}, None),
        (WITH_IDS, {"keyphrases": [A, B]}, VOCABULARY),
        (WITH_IDS, {"keyphrases": ["Tides", "Turbines"], "subjects": [A, B]}, None),
        (WITH_IDS, {"keywords": "tide", "Subject URIs": f"<{A}> <{B}>"}, VOCABULARY),
        (WITH_IDS, {"keyphrases": "tide; turbine; no term", "subjects": "Physics"}, VOCABULARY),
        (WITH_IDS, {"keyphrases": [TERM[A], "sea", TERM[B]]}, None),
        ([A, C, B], {"subjects": f"{A}; {B}"}, None),
        ([A, C, B], {"keyphrases": ["Tides", "Turbines"]}, VOCABULARY),
        (["tide", "estuary", "bread", "turbine"], {"keyphrases": [A, B]}, VOCABULARY),
        ([{"uri": uri, "label": "?"} for uri in (A, C, B)], {"keyphrases": [A, B]}, None),
    ],
)
def test_ids_and_labels_give_the_same_figures(predicted, record, vocabulary):
    # Right, wrong, right: (1 + 1/2) / (1 + 1/log2(3))
    assert figures(predicted, record, vocabulary=vocabulary) == [40, 100, 57.14, 91.97]


def test_two_terms_with_one_label_stay_apart():
    assert figures([TERM[PLANET]], {"keyphrases": [METAL]}, vocabulary=VOCABULARY) == [0] * 4
    assert figures([TERM[PLANET]], {"keyphrases": [METAL]}) == [0] * 4


def test_a_gold_id_that_the_vocabulary_lacks_is_missed():
    gold = {"keyphrases": [A, "https://example.org/new"]}
    assert figures([TERM[A]], gold, vocabulary=VOCABULARY, padded=False)[:2] == [100, 50]


def test_ids_of_a_vocabulary_that_is_numbered_alike_are_no_hits():
    ours = Vocabulary((Term("1", "Tides"), Term("2", "Bread")))
    theirs = [{"text": "Moon", "term_id": "1"}, {"text": "Bread", "term_id": "7"}]
    assert figures(theirs, {"keyphrases": ["1", "2"]}, vocabulary=ours)[1] == 50


def test_there_are_no_figures_for_terms_unless_both_sides_have_ids():
    gold = [{"text": "Tides.", "keyphrases": ["Tides"], "subjects": [A]}]
    assert "terms" not in kptk.evaluate([["tides"]], gold).documents_by_kind
    assert (
        "terms"
        not in kptk.evaluate([WITH_IDS], [kptk.Document("x", keyphrases=["x"])]).documents_by_kind
    )
    with pytest.warns(KptkWarning, match="the predictions have none. Give vocabulary"):
        kptk.evaluate([["tides"]], [{"text": "Tides.", "keyphrases": [A]}])


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.permutations(range(8)), st.sets(st.integers(0, 7), min_size=1))
def test_ndcg_is_scikit_learns(order, wanted):
    from sklearn.metrics import ndcg_score

    truth = [[number in wanted for number in order]]
    expected = 100 * ndcg_score(truth, [range(8, 0, -1)], k=5)
    predicted, gold = ([f"urn:x:{number}" for number in each] for each in (order, wanted))
    assert figures(predicted, {"keyphrases": gold})[3] == pytest.approx(expected, abs=0.006)


def test_the_commands(run, tmp_path):
    gold, ours, theirs = (tmp_path / name for name in ("gold.tsv", "a.jsonl", "b.csv"))
    gold.write_text(f"The tides turn.\t<{A}> <{B}>\nBread rises.\t<{C}>\n")
    ours.write_text(json.dumps({"id": 1, "keyphrases": [{**TERM[B], "score": 0.3}]}))
    theirs.write_text(f"id,keyphrases\n1,{C}\n2,{A}\n")
    lines = [" ".join(x.split()) for x in run("evaluate", ours, "--gold", gold)[1].splitlines()]
    assert "terms nDCG 30.66 30.66 30.66 30.66 30.66 2" in lines
    assert lines[-1] == "terms 0.30 100.0 33.3 50.0 0.5"
    assert not any(line.startswith("present") for line in lines)
    compared = json.loads(run("compare", ours, theirs, "--gold", gold, "--json")[1])
    assert compared["terms nDCG@5"]["difference"] == 30.66
