import pytest

import keyphrase_toolkit as kptk


def test_with_no_bank_one_is_learned_even_from_a_generator(sample):
    results = list(kptk.label(document for document in sample))
    assert [result.id for result in results] == [document.id for document in sample]
    assert sum(bool(result.absent) for result in results) > 20


def test_the_counts_and_the_least_score_cut_the_list(sample, bank):
    full = kptk.extract(sample[-2], bank=bank)
    present, absent = [p for p in full if p.present], [p for p in full if not p.present]
    assert len(absent) > 1
    assert kptk.extract(sample[-2], bank=bank, top_k=2, absent_k=1) == [*present[:2], absent[0]]
    assert kptk.extract(sample[-2], bank=bank, top_k=0) == absent
    assert kptk.extract(sample[-2], bank=bank, min_score=present[2].score) == present[:3]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: kptk.extract("a", top_k=-1), "top_k is -1"),
        (lambda: kptk.extract("a", min_score=2), "min_score is 2"),
        (lambda: kptk.extract("a", preset="best"), "default, paper"),
        (lambda: kptk.extract("a", bank="folder"), r"PhraseBank\.load"),
        (lambda: kptk.extract(["a", "b"]), r"label\(\)"),
        (lambda: kptk.label("papers.csv"), "read_corpus"),
    ],
)
def test_mistakes_state_the_remedy(mistake, message):
    with pytest.raises(kptk.KptkError, match=message):
        mistake()
