import datasets
import pandas as pd
import pytest

import keyphrase_toolkit as kptk
from keyphrase_toolkit import label_table

NEW = ["present_keyphrases", "absent_keyphrases", "language"]


def test_a_data_frame_comes_back_whole_with_the_phrases_of_label(sample):
    frame = pd.DataFrame({"prose": [d.text for d in sample[:8]] + [None], 7: 1.5}, index=[3] * 9)
    before = frame.copy()
    result = label_table(frame, text_field="prose", top_k=3)
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(result.drop(columns=NEW), before)
    expected = list(kptk.label([d.text for d in sample[:8]] + [""], top_k=3))
    assert list(result[NEW[0]]) == [[p.text for p in r.present] for r in expected]
    assert list(result[NEW[1]]) == [[p.text for p in r.absent] for r in expected]


def test_a_series_becomes_a_frame_and_a_second_run_hides_nothing(bank):
    once = label_table(pd.Series({"a": "A heat pump."}, name="abstract"), bank=bank)
    twice = label_table(once, bank=bank, top_k=0)
    assert list(twice.columns) == [
        "abstract",
        *(f"input_{name}" for name in NEW[:2]),
        "language",
        *NEW[:2],
        "keyphrase_language",
    ]
    assert twice.loc["a", f"input_{NEW[0]}"][0] == "heat pump"
    assert twice.loc["a", NEW[0]] == []
    assert list(label_table(once[["abstract"]][:0], bank=bank).columns) == ["abstract", *NEW]


def test_a_data_set_keeps_its_order_and_gets_lists_of_strings(model_folder, indexed):
    documents = indexed[-3:]
    dataset = datasets.Dataset.from_list([{"text": d.text, NEW[1]: 1} for d in documents])
    result = label_table(dataset.select([2, 0]), model=model_folder)
    assert result.column_names == ["text", f"input_{NEW[1]}", *NEW]
    assert result.features[NEW[1]].feature == datasets.Value("string")
    extractor = kptk.SupervisedExtractor.load(model_folder)
    for row, document in zip(result, documents[::-2], strict=True):
        assert row[NEW[0]] == [p.text for p in extractor.extract(document.text) if p.present] != []


def test_a_vocabulary_adds_each_phrases_id(bank):
    series = pd.Series(["The heat pumps are in the school."])
    [row] = label_table(series, bank=bank, vocabulary=["heat pump"], top_k=2).to_dict("records")
    assert (row[NEW[0]], row["present_term_ids"]) == (["heat pump", "school"], ["heat pump", None])
    assert len(row["absent_term_ids"]) == len(row[NEW[1]])


def test_what_is_no_table_is_refused():
    with pytest.raises(kptk.KptkError, match=r"DatasetDict.*train"):
        label_table(datasets.DatasetDict())
