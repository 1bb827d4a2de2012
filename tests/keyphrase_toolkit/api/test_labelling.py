from pathlib import Path

import pytest

import keyphrase_toolkit as kptk

MODEL = Path(__file__).parents[1] / "jobs" / "stored" / "whole-model-v1"
TEXT = "The cello is near the violin bow in the museum. A sonata came from the farm."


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
        (lambda: kptk.extract("a", bank=3), "the bank's folder"),
        (lambda: kptk.UnsupervisedExtractor("folder"), r"PhraseBank\.load"),
        (lambda: kptk.extract("a", mode="supervised"), "mode='supervised' needs a model"),
        (lambda: kptk.extract("a", topk=3), "no option 'topk'"),
        (lambda: kptk.extract(["a", "b"]), r"label\(\)"),
        (lambda: kptk.label("papers.csv"), "read_corpus"),
    ],
)
def test_mistakes_state_the_remedy(mistake, message):
    with pytest.raises(kptk.KptkError, match=message):
        mistake()


@pytest.mark.parametrize("mode", [None, "supervised"])
def test_a_model_is_an_option_like_any_other(mode):
    expected = kptk.SupervisedExtractor.load(MODEL, beam=3).extract(TEXT)
    assert {phrase.present for phrase in expected} == {True, False}
    assert kptk.extract(TEXT, mode=mode, model=MODEL, beam=3) == expected
    [result] = kptk.label([TEXT], mode=mode, model=str(MODEL), beam=3)
    assert list(result.keyphrases) == expected


def test_a_banks_folder_serves_as_the_bank_does(sample, bank, bank_folder):
    options = {"mode": "unsupervised", "preset": "fast"}
    expected = kptk.extract(sample[-2], bank=bank, **options)
    assert expected != kptk.extract(sample[-2], **options)
    assert kptk.extract(sample[-2], bank=bank_folder, **options) == expected
    [result] = kptk.label([sample[-2]], bank=str(bank_folder), **options)
    assert list(result.keyphrases) == expected


@pytest.mark.parametrize("with_bank", [False, True])
@pytest.mark.parametrize("collection", [list, iter])
def test_dictionaries_are_read_as_records(collection, with_bank, bank):
    records = [{"id": "a", "title": "Tides", "abstract": "The sea rose."}, {"text": TEXT}]
    documents = [kptk.Document("The sea rose.", title="Tides", id="a"), kptk.Document(TEXT, id="2")]
    options = {"bank": bank if with_bank else None, "preset": "fast"}
    found, expected = (
        [(result.id, result.keyphrases) for result in kptk.label(collection(items), **options)]
        for items in (records, documents)
    )
    assert found == expected
