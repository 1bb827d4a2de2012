"""Every expected figure here was worked out on paper."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import keyphrase_toolkit as kptk

TIDES = kptk.Document(
    "The turbines stand in an estuary. Energy storage evens out the supply.",
    title="Tidal power",
    id="t",
    keyphrases=(
        *("tidal power", "turbine", "estuary", "energy storage"),
        *("power supply", "renewable energy", "oceans"),  # reordered, mixed and unseen
    ),
)
BREAD = kptk.Document("Yeast makes dough rise.", id="b", keyphrases=("yeast",))
GUESSES = ["Tidal Power", "renewable energies", "supply", "moon", "turbines"]


def figures(result, *names):
    return [result[name] for name in names]


def test_one_document():
    result = kptk.evaluate([GUESSES], [TIDES])
    # Present: right, wrong, right, of 4. Absent: right, wrong, of 3.
    assert figures(result, "present P@5", "present R@5", "present F1@5") == [40, 50, 44.44]
    assert figures(result, "present P@M", "present F1@M", "present F1@O") == [66.67, 57.14, 50]
    assert figures(result, "absent P@10", "absent R@10", "absent F1@M") == [10, 33.33, 40]
    assert figures(result, "all P@5", "all R@5", "all F1@20") == [60, 42.86, 22.22]
    # (1 + 2/3) / 4, 1 / 3, and (1 + 1 + 3/5) / 7
    assert figures(result, "present MAP", "absent MAP", "all MAP") == [41.67, 33.33, 37.14]
    assert figures(result, "reordered R@10", "mixed R@10", "unseen R@10") == [0, 100, 0]


@pytest.mark.parametrize(
    ("settings", "f1"),
    [
        ({}, 38.89),  # the mean of 4/9 and 2/6
        ({"convention": "autokeygen"}, 61.9),  # of 4/7 and 2/3
        ({"convention": "DivHeads"}, 65.62),  # P = 7/12, R = 3/4
        ({"average": "means"}, 42.86),  # P = 3/10, R = 3/4
        ({"convention": "autokeygen", "padded": True}, 38.89),
    ],
)
def test_conventions(settings, f1):
    result = kptk.evaluate([GUESSES, ["dough", "yeast"]], [TIDES, BREAD], **settings)
    assert result["present F1@5"] == pytest.approx(f1, abs=0.011)


def test_a_changed_convention_says_so():
    assert kptk.evaluate([[]], [BREAD], padded=True).to_dict()["convention"] == "default"
    assert kptk.evaluate([[]], [BREAD], padded=False).convention.name == "default, modified"


def test_a_document_with_no_gold_of_a_kind_is_skipped_unless_asked():
    gold, predicted = [TIDES, BREAD, kptk.Document("Unlabelled.")], [GUESSES, ["flour"], ["x"]]
    result = kptk.evaluate(predicted, gold)
    assert (result["absent R@10"], result.documents, result.unlabelled) == (33.33, 2, 1)
    assert result.documents_by_kind["absent"] == 1
    assert kptk.evaluate(predicted, gold, skip_empty=False)["absent R@10"] == 16.67


def test_the_quirks_of_each_paper():
    nested = [["power", "tidal power"]]
    assert kptk.evaluate(nested, [TIDES])["present R@5"] == 25
    assert kptk.evaluate(nested, [TIDES], convention="autokeygen")["present R@5"] == 0
    repeated = [["turbine", "turbines", "turbine", "turbine", "estuary"]]
    assert figures(kptk.evaluate(repeated, [TIDES]), "present P@M", "present R@O") == [100, 50]
    theirs = kptk.evaluate(repeated, [TIDES], convention="divheads")
    assert figures(theirs, "present P@M", "present R@O") == [66.67, 25]


def test_present_means_whole_words_within_one_field():
    gold = kptk.Document(
        "Plant cells", title="Solar power", keyphrases=("power plant", "cell", "ant")
    )
    result = kptk.evaluate([["power plant", "ant"]], [gold])
    assert figures(result, "present R@M", "absent R@M") == [0, 100]


def test_ids_that_do_not_fit_are_reported():
    rows = [("b", ["dough"]), ("b", ["yeast"]), ("z", ["x"])]
    result = kptk.evaluate([{"id": i, "keyphrases": k} for i, k in rows], [TIDES, BREAD])
    assert (result.ids.missing, result.ids.unknown, result.ids.repeated) == (("t",), ("z",), ("b",))
    assert result["present R@5"] == 50


def test_precision_and_coverage_by_score():
    scored = {"t": {"tidal power": 0.9, "supply": 0.5, "turbine": 0.3}, "b": {"dough": 0.45}}
    predicted = {i: [{"text": t, "score": s} for t, s in row.items()] for i, row in scored.items()}
    rows = {row.min_score: row for row in kptk.evaluate(predicted, [TIDES, BREAD]).by_score}
    seen = [(rows[t].precision, rows[t].recall, rows[t].coverage) for t in (0.3, 0.4, 0.5, 0.9)]
    assert seen == [(50, 40, 100), (33.33, 20, 100), (50, 20, 50), (100, 20, 50)]
    assert kptk.evaluate([[("yeast", 0.1)]], [BREAD]).by_score == ()


def test_meaning_gives_credit_where_exact_match_gives_none():
    gold = [kptk.Document("A road trip.", keyphrases=("automobile", "motorway"))]
    same, near, far, repetitive, empty = (
        kptk.evaluate([phrases], gold, semantic=True)
        for phrases in (
            ["Motorways", "automobile"],
            ["car", "highway"],
            ["lentil soup", "sonnet"],
            ["automobile", "automobiles", "automobile"],
            [],
        )
    )
    assert near["all F1@M"] == far["all F1@M"] == empty["soft F1@M"] == 0
    assert same["soft F1@M"] == 100 > near["soft F1@M"] > 50 > 15 > far["soft F1@M"]
    assert repetitive["soft P@10"] == 100 > repetitive["soft R@10"]
    assert repetitive["repetition@10"] == 100 > 15 > far["repetition@10"]


phrases = st.lists(
    st.sampled_from(["cat", "cats", "dog", "fox", "owl", "-"]), min_size=1, max_size=2
)
lists = st.lists(phrases.map(" ".join), max_size=12)
cases = st.lists(st.tuples(lists, lists, lists), min_size=1, max_size=4)


def corpus(rows):
    gold = [
        kptk.Document(" ".join(text), id=str(i), keyphrases=("owl", *wanted))
        for i, (text, wanted, _) in enumerate(rows)
    ]
    return gold, {str(i): row[2] for i, row in enumerate(rows)}


@given(cases, st.sampled_from(["default", "autokeygen", "divheads"]))
def test_figures_are_bounded_and_recall_grows_with_the_cut(rows, convention):
    gold, predicted = corpus(rows)
    result = kptk.evaluate(predicted, gold, convention=convention)
    assert all(0 <= figure <= 100 for figure in result.figures.values())
    recalls = figures(result, "all R@5", "all R@10", "all R@20", "all R@M")
    assert recalls == sorted(recalls)
    assert result["all MAP"] <= result["all R@M"]


@given(cases)
def test_repeats_and_the_order_of_documents_change_nothing(rows):
    gold, predicted = corpus(rows)
    doubled = {i: [v for p in found for v in (p, p.upper())] for i, found in predicted.items()}
    assert kptk.evaluate(doubled, gold[::-1]).figures == kptk.evaluate(predicted, gold).figures


@given(cases)
def test_the_gold_itself_is_perfect_and_right_phrases_first_never_hurts(rows):
    gold, predicted = corpus(rows)
    assert figures(kptk.evaluate(gold, gold), "all F1@M", "all F1@O", "all MAP") == [100] * 3
    better = {d.id: sorted(predicted[d.id], key=lambda p: p != "owl") for d in gold}
    assert kptk.evaluate(better, gold)["all MAP"] >= kptk.evaluate(predicted, gold)["all MAP"]
