import pytest
from hypothesis import given
from hypothesis import strategies as st

import keyphrase_toolkit as kptk
from keyphrase_toolkit.evaluation.metrics import Gold
from keyphrase_toolkit.supervised.threshold import best_threshold

WORDS = ["oak", "elm", "ash", "fir", "yew"]
SCORES = [0.1, 0.3, 0.5, 0.9]
CASES = st.tuples(
    st.sets(st.sampled_from(WORDS), min_size=1),
    st.dictionaries(st.sampled_from(WORDS), st.sampled_from(SCORES)),
)


def ranked(scores):
    pairs = sorted(scores.items(), key=lambda pair: -pair[1])
    return [kptk.Keyphrase(word, word, score, True, "tagger") for word, score in pairs]


def chosen(phrases, threshold):
    return phrases[:1] + [phrase for phrase in phrases[1:] if phrase.score >= threshold]


@given(st.lists(CASES, min_size=1, max_size=4))
def test_no_threshold_beats_the_tuned_one_by_evaluate(cases):
    documents = [kptk.Document(", ".join(WORDS), keyphrases=gold) for gold, _ in cases]
    lists = [ranked(scores) for _, scores in cases]

    def f1(threshold):
        return kptk.evaluate([chosen(phrases, threshold) for phrases in lists], documents)[
            "present F1@M"
        ]

    tuned = best_threshold(list(map(Gold, documents)), lists)
    assert tuned.f1 == pytest.approx(f1(tuned.threshold), abs=0.011)
    found = {phrase.score for phrases in lists for phrase in phrases}
    assert all(f1(threshold) <= tuned.f1 + 0.011 for threshold in found)


def test_the_threshold_lies_halfway_across_a_gap():
    gold = Gold(kptk.Document("oak, elm, ash", keyphrases=["oak", "elm"]))
    assert best_threshold([gold], [ranked({"oak": 0.9, "elm": 0.7, "ash": 0.1})]) == (0.4, 100)
